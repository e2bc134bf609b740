/* A thread that acts while this one is stuck in a call that may hang. */
#ifndef BASE_WATCHDOG_H
#define BASE_WATCHDOG_H

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>

/* The functions run in that thread, so `data` must not change until watchdog_stop. */
struct watchdog {
    /* Called after 5 seconds, and then every 30. May be NULL. */
    void (*remind)(void *data, int seconds);
    /* Called on SIGINT, SIGTERM or SIGHUP, which then ends the process. For one watchdog at most.
     */
    void (*before_ending)(void *data);
    void *data;

    pthread_t thread;
    sem_t wake;
    bool is_running;
};

/* Does nothing if the system has no thread to spare. */
void watchdog_start(struct watchdog *watchdog);
void watchdog_stop(struct watchdog *watchdog);

#endif
