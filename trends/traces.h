/*
 * A history as one trace per series, for looking back. Unlike a baseline, a trace goes on across
 * a change of host, so that the change can be named. Hosts that measure the same commits side by
 * side, or that differ in system or architecture, have traces of their own.
 */
#ifndef TRENDS_TRACES_H
#define TRENDS_TRACES_H

#include "gate/policy.h"

struct point {
    const struct row *row;
    size_t moment; /* numbers the history's commits, from 0 */
    size_t host;   /* numbers its hosts likewise */
};

struct trace {
    const struct row *row; /* the newest, which names the series */
    struct point *points;  /* one for each run, in commit order */
    size_t count;
    struct treatment treatment;
    /* Equal for traces of one kind that are measured together, and that the gate would judge. */
    const char *panel;
};

/* Sorted by panel and then by name. */
struct traces {
    struct trace *items;
    size_t count;
    size_t moment_count;
    size_t host_count;
};

/* `history` is in commit order, oldest first. Failures are left out. */
struct traces traces_of(struct arena *arena, const struct rows *history,
                        const struct policy *policy);

#endif
