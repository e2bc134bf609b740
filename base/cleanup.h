/*
 * Tidying up however this process ends. A cleaner is a child that waits for its lifeline to close
 * and then does its job. Ctrl-C, SIGTERM and SIGHUP close the lifelines, newest first, and wait for
 * each cleaner before they end this process. After a crash or SIGKILL the system closes them.
 */
#ifndef BASE_CLEANUP_H
#define BASE_CLEANUP_H

#include <sys/types.h>

struct cleaner {
    pid_t pid;
    int lifeline; /* in the child: becomes readable when it is time */
    struct cleaner *older;
};

/*
 * As fork. The child has a session of its own, so no signal to this process's group reaches it.
 * The struct must stay where it is until cleaner_finish.
 */
pid_t cleaner_fork(struct cleaner *cleaner);

/* Closes the lifeline, waits for the child, and gives its wait status. */
int cleaner_finish(struct cleaner *cleaner);

/* A child in a group of its own does not get the terminal's Ctrl-C, so it is passed on. 0 for none.
 */
void cleanup_pass_signals_to(pid_t group);

#endif
