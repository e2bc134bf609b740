/* What the cuts of a sequence amount to: sudden steps, and slow drifts that span several cuts. */
#ifndef STATS_SHIFTS_H
#define STATS_SHIFTS_H

#include "stats/segments.h"

/* Places are indexes of values. */
struct shift {
    bool is_drift;
    size_t start; /* the first value that has left the old level */
    /*
     * Where a step may as well start; for a drift, its start and the first value at the new level.
     */
    size_t earliest;
    size_t latest;
    double before;
    double after;
    double error;  /* the standard error of their difference */
    double margin; /* half the width of its 95% interval */
};

struct shifts {
    struct shift *items;
    size_t count;
};

/* In order. Takes what stats_segment took and gave. An expected cut is always a step. */
struct shifts stats_shifts(struct arena *arena, const double *values, const bool *expected,
                           const struct segments *segments);

/* Makes one drift of shifts in one direction that run into each other, or are each under `least`.
 */
void stats_join_creep(struct shifts *shifts, double least);

#endif
