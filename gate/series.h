/* Grouping rows into series, finding each one's past, and choosing which are gated. */
#ifndef GATE_SERIES_H
#define GATE_SERIES_H

#include "base/buf.h"
#include "base/map.h"
#include "base/row_key.h"
#include "gate/policy.h"

/* A baseline has this many runs at most, and borrows from other CPU models below this many. */
enum { BASELINE_RUNS = 100, WIDEN_BELOW_RUNS = 5 };

/* The rows of one series, oldest first. */
struct series_rows {
    const struct row **items;
    size_t count;
};

/* One metric of one benchmark, in one unit and benchmark version, on one host. */
struct series {
    const struct row *row; /* the newest, which names it */
    struct series_rows head;
    struct series_rows past;
    struct series_rows other_cpus; /* baseline rows from the rest of its runner label */
    bool widened;                  /* `past` includes `other_cpus` */
    const struct row *near_miss;   /* the newest baseline row of this name that is not comparable */
    struct treatment treatment;
    size_t next_namesake; /* one more than the index of another series of this name, or 0 */
};

struct series_set {
    struct series *items;
    size_t count;
    struct map by_name;
};

/* Groups the rows, failures apart, as the series' `head`. */
struct series_set series_collect(struct arena *arena, const struct rows *rows);

/* Gives each series its comparable rows of `base`, which is in commit order, through aliases. */
void series_find_past(struct arena *arena, struct series_set *set, const struct rows *base,
                      const struct policy *policy);

/* Sets each series' treatment. */
void series_choose_gated(struct arena *arena, struct series_set *set, const struct policy *policy);

/* Whether its format leaves the direction to a setting of the tool that it was written for. */
bool row_cannot_state_direction(const struct row *row);

/* Whether the metric is gated by default even when it is not its benchmark's central one. */
bool row_is_always_gated(const struct row *row);

#endif
