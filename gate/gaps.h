/* What the runs under test did not measure: benchmarks that failed or vanished, and absent jobs. */
#ifndef GATE_GAPS_H
#define GATE_GAPS_H

#include "gate/engine.h"

/* Gives each failed benchmark one result, in place of any that its other runs gave. */
void gaps_add_failures(struct arena *arena, const struct trial *trial, struct verdict *verdict);

/* Holds the head against the latest baseline run of its workflow. */
void gaps_add_missing(struct arena *arena, const struct trial *trial, struct verdict *verdict);

/* The distinct workflows of the rows, with "" for none. */
struct strings workflows_of(struct arena *arena, const struct rows *rows);

#endif
