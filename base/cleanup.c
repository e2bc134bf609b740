#include "base/cleanup.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/arena.h"

static const int ending_signals[] = { SIGINT, SIGTERM, SIGHUP };

/* A signal handler can reach nothing else. The list changes only while the signals are blocked. */
static struct cleaner *volatile newest;
static volatile sig_atomic_t awaited_group;

static sigset_t ending_set(void)
{
    sigset_t set;

    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
        sigaddset(&set, ending_signals[i]);
    return set;
}

static sigset_t block_ending_signals(void)
{
    sigset_t ending = ending_set();
    sigset_t before;

    pthread_sigmask(SIG_BLOCK, &ending, &before);
    return before;
}

/* Unlike close, shutdown also counts for the copies that later children have inherited. */
static int stop(const struct cleaner *cleaner)
{
    int status = 0;

    shutdown(cleaner->lifeline, SHUT_WR);
    while (waitpid(cleaner->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

static void clean_and_end(int number)
{
    if (awaited_group)
        kill(-awaited_group, number);
    for (; newest; newest = newest->older)
        stop(newest);
    signal(number, SIG_DFL);
    raise(number);
}

/* A signal that was ignored at the start, as under nohup, stays so. */
static void update_handlers(void)
{
    struct sigaction wanted = { .sa_mask = ending_set() };

    wanted.sa_handler = newest || awaited_group ? clean_and_end : SIG_DFL;
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        struct sigaction now;

        if (sigaction(ending_signals[i], NULL, &now) == 0 && now.sa_handler != SIG_IGN)
            sigaction(ending_signals[i], &wanted, NULL);
    }
}

void cleanup_pass_signals_to(pid_t group)
{
    awaited_group = group;
    update_handlers();
}

pid_t cleaner_fork(struct cleaner *cleaner)
{
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;

    sigset_t before = block_ending_signals();
    pid_t pid = fork();
    int cause = errno;

    *cleaner = (struct cleaner){ pid, ends[pid == 0], newest };
    close(ends[pid != 0]);
    if (pid < 0)
        close(cleaner->lifeline);
    else
        newest = pid ? cleaner : NULL;
    if (pid == 0)
        setsid();
    update_handlers();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return pid;
}

int cleaner_finish(struct cleaner *cleaner)
{
    sigset_t before = block_ending_signals();
    int status = stop(cleaner);
    struct cleaner *volatile *link = &newest;

    while (*link != cleaner)
        link = &(*link)->older;
    *link = cleaner->older;
    close(cleaner->lifeline);
    update_handlers();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return status;
}
