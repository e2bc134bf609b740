/* Choosing, among a commit's stored runs, the ones under test. */
#ifndef GATE_BASELINE_HEAD_RUNS_H
#define GATE_BASELINE_HEAD_RUNS_H

#include "gate/baseline/sources.h"

struct head_runs {
    struct rows rows;         /* oldest run first */
    struct rows other_checks; /* of the same commit, but of other workflows or not selected */
    struct strings notes;
};

/* The stored rows of the commit under test. None is an ERROR_INPUT. */
bool head_runs_find(const struct sources *sources, struct head_runs *head, struct error *err);

/* The same, for the rows alone. */
bool head_runs_read(const struct sources *sources, struct rows *out, struct error *err);

/* The same from rows that were read from files, in any order. */
struct head_runs head_runs_of(struct arena *arena, struct rows rows);

/* One commit may have been measured for a branch, a pull request and a queue: this job decides. */
struct provenance head_run_under_test(const struct invocation *here, const struct rows *head);

#endif
