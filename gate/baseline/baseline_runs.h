/* Reading from the store the runs that a commit is judged against. */
#ifndef GATE_BASELINE_BASELINE_RUNS_H
#define GATE_BASELINE_BASELINE_RUNS_H

#include "gate/baseline/base_commit.h"

/* The baseline's rows in commit order. Says in the base's notes where it had to go by time. */
bool baseline_runs_read(const struct sources *sources, const struct rows *head,
                        const struct policy *policy, struct base_commit *base, struct rows *out,
                        struct error *err);

#endif
