/* A branch's stored history, for commands that look back. */
#ifndef GATE_BASELINE_BRANCH_HISTORY_H
#define GATE_BASELINE_BRANCH_HISTORY_H

#include "gate/baseline/sources.h"
#include "gate/policy.h"

/*
 * The rows that pass `filter` in the newest `run_limit` runs, in commit order, oldest first. The
 * branch is --sha, else --branch, else the base branch. No rows is no error.
 */
bool branch_history_read(const struct sources *sources, const struct policy *policy,
                         const void *filter, size_t run_limit, struct rows *out, struct error *err);

#endif
