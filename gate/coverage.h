/* What the runs under test did not measure: benchmarks that failed or vanished, and absent jobs. */
#ifndef GATE_COVERAGE_H
#define GATE_COVERAGE_H

#include "gate/input.h"

/* Gives each failed benchmark one result, in place of any that its other runs gave. */
void coverage_add_failures(struct arena *arena, const struct gate_input *input,
                           struct verdict *verdict);

/* Holds the head against the latest baseline run of its workflow. */
void coverage_add_missing(struct arena *arena, const struct gate_input *input,
                          struct verdict *verdict);

/* The distinct workflows of the rows, with "" for none. */
struct strings workflows_of(struct arena *arena, const struct rows *rows);

#endif
