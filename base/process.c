#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/cleanup.h"
#include "base/supervisor.h"
#include "base/timestamp.h"

extern char **environ;

/* The child reports a failure to start through a pipe that a successful exec closes. */
enum { PIPE_OUT, PIPE_ERRORS, PIPE_START, PIPE_COUNT };
enum { READ_END, WRITE_END };
enum { READ_STEP = 1 << 16 };

static bool open_pipes(int pipes[PIPE_COUNT][2])
{
    for (int i = 0; i < PIPE_COUNT; i++)
        if (pipe(pipes[i]) != 0 || fcntl(pipes[i][READ_END], F_SETFD, FD_CLOEXEC) != 0 ||
            fcntl(pipes[i][WRITE_END], F_SETFD, FD_CLOEXEC) != 0)
            return false;
    return true;
}

static void close_ends(int pipes[PIPE_COUNT][2], int end)
{
    for (int i = 0; i < PIPE_COUNT; i++)
        if (pipes[i][end] >= 0)
            close(pipes[i][end]);
}

static _Noreturn void become(const struct process *process, int lifeline, int pipes[PIPE_COUNT][2])
{
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);

    signal(SIGPIPE, SIG_DFL);
    if (process->timeout_seconds > 0 && !process->is_contained)
        setpgid(0, 0);
    if (process->environment)
        environ = (char **)process->environment;
    if ((!process->is_contained || supervisor_split(lifeline)) && nothing >= 0 &&
        dup2(nothing, STDIN_FILENO) >= 0 && dup2(pipes[PIPE_OUT][WRITE_END], STDOUT_FILENO) >= 0 &&
        dup2(pipes[process->merges_errors ? PIPE_OUT : PIPE_ERRORS][WRITE_END], STDERR_FILENO) >=
            0 &&
        (!process->folder || chdir(process->folder) == 0) &&
        (!process->prepare || process->prepare(process->prepare_data)))
        execvp(process->argv[0], (char *const *)process->argv);

    int cause = errno;

    _exit(write(pipes[PIPE_START][WRITE_END], &cause, sizeof cause) < 0 ? 126 : 127);
}

/* Reads every pipe to its end. False if the deadline came first. */
static bool drain(int pipes[PIPE_COUNT][2], struct buf contents[PIPE_COUNT], double deadline)
{
    struct pollfd watched[PIPE_COUNT];

    for (int i = 0; i < PIPE_COUNT; i++)
        watched[i] = (struct pollfd){ .fd = pipes[i][READ_END], .events = POLLIN };
    for (int open_count = PIPE_COUNT; open_count > 0;) {
        double left = deadline - monotonic_seconds();

        if (left <= 0)
            return false;
        if (poll(watched, PIPE_COUNT, (int)ceil(fmin(left, 60) * 1000)) <= 0)
            continue;
        for (int i = 0; i < PIPE_COUNT; i++) {
            if (!watched[i].revents)
                continue;

            ssize_t count = read(watched[i].fd, buf_reserve(&contents[i], READ_STEP), READ_STEP);
            bool keeps = count > 0 && contents[i].length <= FILE_SIZE_LIMIT;

            buf_set_length(&contents[i], contents[i].length + (keeps ? (size_t)count : 0));
            if (count == 0 || (count < 0 && errno != EINTR)) {
                watched[i].fd = -1;
                open_count--;
            }
        }
    }
    return true;
}

static struct bytes finish(struct arena *arena, struct buf *content)
{
    size_t size = content->length;

    return (struct bytes){ buf_finish(content, arena), size };
}

static int wait_status(pid_t child, bool timed_out)
{
    int status = 0;

    if (timed_out && kill(-child, SIGKILL) != 0)
        kill(child, SIGKILL);
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

/* Gives the errno of a child that could not start, else 0. `supervisor` may be NULL. */
static int await(struct arena *arena, pid_t child, struct cleaner *supervisor,
                 int pipes[PIPE_COUNT][2], double deadline, struct process_result *result)
{
    struct buf contents[PIPE_COUNT] = { 0 };
    int cause = 0;

    cleanup_pass_signals_to(supervisor || isinf(deadline) ? 0 : child);
    result->timed_out = !drain(pipes, contents, deadline);
    cleanup_pass_signals_to(0);
    result->status = exit_status_of(supervisor ? cleaner_finish(supervisor)
                                               : wait_status(child, result->timed_out));
    result->out = finish(arena, &contents[PIPE_OUT]);
    result->errors = finish(arena, &contents[PIPE_ERRORS]);
    if (contents[PIPE_START].length == sizeof cause)
        memcpy(&cause, contents[PIPE_START].data, sizeof cause);
    buf_release(&contents[PIPE_START]);
    return cause;
}

bool process_run(struct arena *arena, const struct process *process, struct process_result *result,
                 struct error *err)
{
    int pipes[PIPE_COUNT][2] = { { -1, -1 }, { -1, -1 }, { -1, -1 } };
    double start = monotonic_seconds();
    double deadline = process->timeout_seconds > 0 ? start + process->timeout_seconds : INFINITY;
    struct cleaner cleaner = { 0 };
    struct cleaner *supervisor = process->is_contained ? &cleaner : NULL;
    pid_t child = !open_pipes(pipes) ? -1 : supervisor ? cleaner_fork(supervisor) : fork();
    int cause = errno;

    if (child == 0)
        become(process, cleaner.lifeline, pipes);
    close_ends(pipes, WRITE_END);
    *result = (struct process_result){ 0 };
    if (child > 0)
        cause = await(arena, child, supervisor, pipes, deadline, result);
    result->seconds = monotonic_seconds() - start;
    close_ends(pipes, READ_END);
    if (child < 0 || cause != 0)
        return error_set(err, ERROR_SERVICE, "could not run \"%s\": %s", process->argv[0],
                         strerror(cause));
    return true;
}
