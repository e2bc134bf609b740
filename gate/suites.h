/* Arranging series into suites, one for each machine. */
#ifndef GATE_SUITES_H
#define GATE_SUITES_H

#include "gate/judge.h"
#include "gate/runs.h"
#include "gate/series.h"

struct suites {
    struct suite *items;
    size_t count;
    struct series ***members; /* members[i][j] is the series behind items[i].series[j] */
};

/* One suite for each machine, of the series that are not ignored and have a direction. */
struct suites suites_arrange(struct arena *arena, const struct series_set *set,
                             const struct runs *past, const struct runs *head,
                             const struct policy *policy);

#endif
