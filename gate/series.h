/* Grouping rows into series, finding each one's past, and choosing which are gated. */
#ifndef GATE_SERIES_H
#define GATE_SERIES_H

#include "base/buf.h"
#include "base/map.h"
#include "base/row_key.h"
#include "gate/aliases.h"

/* A baseline has this many runs at most. */
enum { BASELINE_RUNS = 100 };

/* The rows of one series, oldest first. */
struct series_rows {
    const struct row **items;
    size_t count;
};

/*
 * One metric of one benchmark, in one unit and benchmark version, on one host or on all the CPU
 * models of one kind of hosted runner.
 */
struct series {
    const struct row *row; /* the newest, which names it */
    struct series_rows head;
    struct series_rows past;
    const struct row *near_miss; /* the newest baseline row of this name that is not comparable */
    const char *unmatched;       /* why, if that is because its name repeats more or less often */
    const struct row *on_base;   /* its name there, if the pull request's own alias renames it */
    struct treatment treatment;
    size_t next_namesake; /* one more than the index of another series of this name, or 0 */
};

struct series_set {
    struct series *items;
    size_t count;
    struct map by_name;
    struct former_names former_names;
};

/* Groups the rows, failures apart, as the series' `head`. */
struct series_set series_collect(struct arena *arena, const struct rows *rows);

/* The same without the benchmarks in `skipped`, by row_key with KEY_MACHINE. */
struct series_set series_collect_except(struct arena *arena, const struct rows *rows,
                                        const struct map *skipped);

/* The first series with a key of KEY_METRIC, or with that former name; NULL if there is none. */
struct series *series_named(const struct series_set *set, const char *key);
struct series *series_next_namesake(const struct series_set *set, const struct series *series);

/* Gives each series its comparable rows of `base`, which is in commit order, through aliases. */
void series_find_past(struct arena *arena, struct series_set *set, const struct rows *base,
                      const struct rows *head, const struct policy *policy);

/* Sets each series' treatment. */
void series_choose_gated(struct arena *arena, struct series_set *set, const struct policy *policy);

/* The names of the benchmarks that have no gated series, though no rule ignores them. */
struct strings series_with_nothing_to_gate(struct arena *arena, const struct series_set *set,
                                           const struct policy *policy);

/* Whether the metric is gated by default where its benchmark has no central one. */
bool row_stands_in_for_centre(const struct row *row);

/* Whether the metric is gated by default even when it is not its benchmark's central one. */
bool row_is_always_gated(const struct row *row);

#endif
