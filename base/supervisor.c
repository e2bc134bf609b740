#include "base/supervisor.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/timestamp.h"

enum { SIGNAL_STATUS = 128 };

/* Seconds for a program such as `docker run` to undo its own work, and for SIGKILL to take hold. */
#define GRACE_SECONDS 2.0
#define KILL_SECONDS 10.0
#define POLL_SECONDS 0.005

struct supervisor {
    pid_t program;
    bool has_ended;
    int status;
};

int exit_status_of(int wait_status)
{
    return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status)
                                  : SIGNAL_STATUS + WTERMSIG(wait_status);
}

/* Collects the children that have ended, and says whether there are others. */
static bool reap(struct supervisor *supervisor)
{
    int status;
    pid_t pid;

    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        if (pid == supervisor->program) {
            supervisor->has_ended = true;
            supervisor->status = exit_status_of(status);
        }
    }
    return pid == 0;
}

/* The file reads "PID (NAME) STATE PARENT ...", and the name may hold anything. */
static long parent_of(long pid)
{
    char path[64];
    char line[256] = "";

    snprintf(path, sizeof path, "/proc/%ld/stat", pid);

    int file = open(path, O_RDONLY | O_CLOEXEC);

    if (file < 0)
        return 0;

    const char *name_end = read(file, line, sizeof line - 1) > 0 ? strrchr(line, ')') : NULL;

    close(file);
    return name_end ? strtol(name_end + strlen(") S"), NULL, 10) : 0;
}

/* Orphans become this process's children, so every descendant is reached in the end. */
static void signal_children(int number)
{
    DIR *processes = opendir("/proc");

    for (struct dirent *entry; processes && (entry = readdir(processes));) {
        long pid = strtol(entry->d_name, NULL, 10);

        if (pid <= 0 || parent_of(pid) != getpid())
            continue;
        if (kill((pid_t)-pid, number) != 0)
            kill((pid_t)pid, number);
    }
    if (processes)
        closedir(processes);
}

static void end_descendants(struct supervisor *supervisor)
{
    double start = monotonic_seconds();

    if (reap(supervisor))
        signal_children(SIGTERM);
    while (reap(supervisor) && monotonic_seconds() < start + GRACE_SECONDS + KILL_SECONDS) {
        if (monotonic_seconds() > start + GRACE_SECONDS)
            signal_children(SIGKILL);
        sleep_seconds(POLL_SECONDS);
    }
}

static _Noreturn void supervise(pid_t program, int lifeline, int endings)
{
    struct supervisor supervisor = { .program = program, .status = SIGNAL_STATUS + SIGKILL };
    struct pollfd watched[] = { { .fd = lifeline, .events = POLLIN },
                                { .fd = endings, .events = POLLIN } };
    struct signalfd_siginfo ending;

    while (reap(&supervisor) && !supervisor.has_ended && !watched[0].revents)
        if (poll(watched, COUNT_OF(watched), -1) > 0 && watched[1].revents &&
            read(endings, &ending, sizeof ending) < 0)
            break;
    end_descendants(&supervisor);
    _exit(supervisor.status);
}

bool supervisor_split(int lifeline)
{
    sigset_t child_ended;
    sigset_t all;
    sigset_t before;

    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    /* A runner that cancels a job may signal every process of it, and this one must outlast them.
     */
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);

    int endings = signalfd(-1, &child_ended, SFD_CLOEXEC);
    pid_t program = endings >= 0 && prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 ? fork() : -1;

    if (program > 0)
        supervise(program, lifeline, endings);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return program == 0 && setpgid(0, 0) == 0;
}
