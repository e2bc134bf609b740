/* Choosing, among a commit's stored runs, the ones under test. */
#ifndef GATE_BASELINE_HEAD_RUNS_H
#define GATE_BASELINE_HEAD_RUNS_H

#include "gate/baseline/sources.h"

/* The stored rows of the commit under test, oldest run first. None is an ERROR_INPUT. */
bool head_runs_read(const struct sources *sources, struct rows *out, struct error *err);

/* One commit may have been measured for a branch, a pull request and a queue: this job decides. */
struct provenance head_run_under_test(const struct invocation *here, const struct rows *head);

/* Whether a row fits a struct run_selection. For rows_filter. */
bool row_is_selected(const struct row *row, const void *selection);

#endif
