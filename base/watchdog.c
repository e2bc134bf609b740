#include "base/watchdog.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

#include "base/arena.h"

enum { FIRST_REMINDER = 5, BETWEEN_REMINDERS = 30 };

static const int ending_signals[] = { SIGINT, SIGTERM, SIGHUP };

/* A signal handler can reach nothing else. */
static sem_t *_Atomic to_wake;
static atomic_int caught;

static void catch_signal(int number)
{
    caught = number;
    sem_post(to_wake);
}

/* A signal that was ignored at the start, as under nohup, stays so. */
static void set_handler(void (*handler)(int))
{
    struct sigaction wanted = { .sa_handler = handler, .sa_flags = SA_RESTART };
    struct sigaction now;

    for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
        if (sigaction(ending_signals[i], NULL, &now) == 0 && now.sa_handler != SIG_IGN)
            sigaction(ending_signals[i], &wanted, NULL);
}

static bool is_woken_within(sem_t *wake, int seconds)
{
    struct timespec deadline;

    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += seconds;
    while (sem_timedwait(wake, &deadline) != 0)
        if (errno != EINTR)
            return false;
    return true;
}

static void *watch(void *handle)
{
    struct watchdog *watchdog = handle;
    int waited = 0;

    for (int wait = FIRST_REMINDER; !is_woken_within(&watchdog->wake, wait);
         wait = BETWEEN_REMINDERS) {
        waited += wait;
        if (watchdog->remind)
            watchdog->remind(watchdog->data, waited);
    }
    if (watchdog->before_ending && caught) {
        watchdog->before_ending(watchdog->data);
        set_handler(SIG_DFL);
        raise(caught);
    }
    return NULL;
}

void watchdog_start(struct watchdog *watchdog)
{
    sem_init(&watchdog->wake, 0, 0);
    watchdog->is_running = pthread_create(&watchdog->thread, NULL, watch, watchdog) == 0;
    if (watchdog->is_running && watchdog->before_ending) {
        to_wake = &watchdog->wake;
        set_handler(catch_signal);
    }
}

void watchdog_stop(struct watchdog *watchdog)
{
    if (watchdog->is_running) {
        if (watchdog->before_ending)
            set_handler(SIG_DFL);
        sem_post(&watchdog->wake);
        pthread_join(watchdog->thread, NULL);
    }
    sem_destroy(&watchdog->wake);
}
