/* Seeing to it that nothing which a program starts outlives it, daemons included. */
#ifndef BASE_SUPERVISOR_H
#define BASE_SUPERVISOR_H

#include <stdbool.h>

/*
 * Call in a cleaner. It forks, and returns only in the new process, or false with errno set. The
 * cleaner stays behind until that process ends or the lifeline closes, ends all its descendants,
 * and exits with the process's status.
 */
bool supervisor_split(int lifeline);

/* The exit status in a wait status, or 128 plus the signal. */
int exit_status_of(int wait_status);

#endif
