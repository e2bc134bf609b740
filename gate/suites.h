/* Arranging rows into series and suites, for the gate and for the commands that read history. */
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

/*
 * A history in commit order as one suite per machine, with no head runs. Only gated
 * series are taken unless `every_directed` asks for all that have a direction.
 */
struct suites suites_of_history(struct arena *arena, const struct rows *history,
                                const struct policy *policy, bool every_directed);

#endif
