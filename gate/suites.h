/* Arranging rows into series and suites, for the gate and for the commands that read history. */
#ifndef GATE_SUITES_H
#define GATE_SUITES_H

#include "gate/judge.h"
#include "gate/policy.h"

/*
 * Puts rows in commit order, oldest first, the rows of a run staying together. `ancestors` is
 * nearest first; runs of other commits, or all when it is empty, go by time and then as given.
 */
void rows_sort_by_commit(struct arena *arena, struct rows *rows, const struct strings *ancestors);

/* Text that is equal for rows of one series on one host, and for no others. */
const char *series_key(struct arena *arena, const struct row *row);

struct suites {
    struct suite *items;
    size_t count;
};

/*
 * A history in commit order as one suite per machine and runtime, with no head runs. Only gated
 * series are taken unless `every_directed` asks for all that have a direction.
 */
struct suites suites_of_history(struct arena *arena, const struct rows *history,
                                const struct policy *policy, bool every_directed);

#endif
