/* Capped, jittered back-off for faults that may pass. */
#ifndef BASE_RETRY_H
#define BASE_RETRY_H

#include <stdbool.h>

struct retry {
    double next_wait; /* seconds; doubles each time, up to `longest_wait` */
    double longest_wait;
    double seconds_left; /* for all the waits together */
};

/* Waits 30 s in all, or as long as BENCHGATE_RETRY_SECONDS says; 0 turns retries off. */
struct retry retry_start(void);

/*
 * Sleeps before the next try, for at least the `asked` seconds that a server named (else 0).
 * False, without sleeping, when the time is used up or is less than that.
 */
bool retry_wait(struct retry *retry, double asked);

#endif
