/* The past of a suite as commits, jobs and runs. The repeats of one job on a commit are one run. */
#ifndef GATE_JUDGE_LAYOUT_H
#define GATE_JUDGE_LAYOUT_H

#include "base/map.h"
#include "gate/judge.h"

struct layout {
    const struct suite *suite;
    size_t *uploads;    /* indexes of the suite's past runs, with those of one run together */
    size_t *run_starts; /* where each run begins in `uploads`, and last where they all end */
    size_t run_count;
    size_t *commit_starts; /* the same for commits, among the runs */
    size_t commit_count;
    size_t *jobs; /* for each run */
    struct map job_indexes;
    bool has_backfill; /* one job measured several commits */
};

struct layout layout_of(struct arena *arena, const struct suite *suite);

/* Whether one job measured all the past runs and this one too. */
bool layout_is_one_job_with(const struct layout *layout, const struct provenance *run);

/* Copies the values that a series has in a run, and gives their count and one of their rows. */
size_t layout_values(const struct layout *layout, const struct suite_series *series, size_t run,
                     double *values, const struct row **row);

#endif
