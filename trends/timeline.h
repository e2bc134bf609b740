/*
 * A history as one timeline per series, for looking back. Unlike a baseline, a timeline goes on
 * across a change of host, so that the change can be named. Hosts that measure the same commits
 * side by side, or that differ in system or architecture, have timelines of their own.
 */
#ifndef TRENDS_TIMELINE_H
#define TRENDS_TIMELINE_H

#include "gate/policy.h"
#include "trends/measured.h"

struct point {
    const struct row *row;
    size_t commit; /* numbers the history's commits, from 0 */
    size_t host;   /* numbers its hosts likewise */
};

struct timeline {
    size_t id;             /* the same in each copy of it */
    const struct row *row; /* the newest, which names the series */
    struct point *points;  /* one for each run, in commit order */
    size_t count;
    struct treatment treatment;
    /* Equal for timelines of one kind that are measured together, and that the gate would judge. */
    const char *suite;
    size_t host_group; /* equal for timelines whose hosts follow each other or take turns */
};

/* Sorted by suite and then by name. */
struct timelines {
    struct timeline *items;
    size_t count;
    size_t commit_count;
    size_t host_count;
    struct map host_groups; /* by the host's label, which is "" where it has none */
};

/* `history` is in commit order, oldest first. Failures are left out. */
struct timelines timelines_of(struct arena *arena, const struct rows *history,
                              const struct policy *policy);

/* What a suite's series have in common: times and throughputs go together, and else the unit. */
const char *timeline_measure(const char *unit);

/* The row under the name that the policy's aliases lead to. */
struct row row_renamed(struct arena *arena, const struct policy *policy, const struct row *row);

#endif
