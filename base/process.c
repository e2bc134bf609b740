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
#include "base/timestamp.h"

/* The child reports a failure to start through a pipe that a successful exec closes. */
enum { PIPE_OUT, PIPE_ERRORS, PIPE_START, PIPE_COUNT };
enum { READ_END, WRITE_END };
enum { READ_STEP = 1 << 16, SIGNAL_STATUS = 128 };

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

static _Noreturn void become(const struct process *process, int pipes[PIPE_COUNT][2])
{
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);

    signal(SIGPIPE, SIG_DFL);
    if (process->timeout_seconds > 0)
        setpgid(0, 0);
    if (nothing >= 0 && dup2(nothing, STDIN_FILENO) >= 0 &&
        dup2(pipes[PIPE_OUT][WRITE_END], STDOUT_FILENO) >= 0 &&
        dup2(pipes[PIPE_ERRORS][WRITE_END], STDERR_FILENO) >= 0 &&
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

/* A child in a group of its own does not get the terminal's Ctrl-C, so it is passed on. */
static const int ending_signals[] = { SIGINT, SIGTERM, SIGHUP };
static volatile sig_atomic_t awaited_group;

static void pass_signal_on(int number)
{
    if (awaited_group)
        kill(-awaited_group, number);
    signal(number, SIG_DFL);
    raise(number);
}

static void pass_signals_to(pid_t group)
{
    awaited_group = group;
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
        if (signal(ending_signals[i], group ? pass_signal_on : SIG_DFL) == SIG_IGN)
            signal(ending_signals[i], SIG_IGN);
}

static struct bytes finish(struct arena *arena, struct buf *content)
{
    size_t size = content->length;

    return (struct bytes){ buf_finish(content, arena), size };
}

/* Gives the errno of a child that could not start, else 0. */
static int await(struct arena *arena, pid_t child, int pipes[PIPE_COUNT][2], double deadline,
                 struct process_result *result)
{
    struct buf contents[PIPE_COUNT] = { 0 };
    int status = 0;
    int cause = 0;

    pass_signals_to(isinf(deadline) ? 0 : child);
    result->timed_out = !drain(pipes, contents, deadline);
    pass_signals_to(0);
    if (result->timed_out && kill(-child, SIGKILL) != 0)
        kill(child, SIGKILL);
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    result->status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status);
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
    pid_t child = open_pipes(pipes) ? fork() : -1;
    int cause = errno;

    if (child == 0)
        become(process, pipes);
    close_ends(pipes, WRITE_END);
    *result = (struct process_result){ 0 };
    if (child > 0)
        cause = await(arena, child, pipes, deadline, result);
    result->seconds = monotonic_seconds() - start;
    close_ends(pipes, READ_END);
    if (child < 0 || cause != 0)
        return error_set(err, ERROR_SERVICE, "could not run \"%s\": %s", process->argv[0],
                         strerror(cause));
    return true;
}
