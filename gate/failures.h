/* Benchmarks that failed in the runs under test. */
#ifndef GATE_FAILURES_H
#define GATE_FAILURES_H

#include "gate/input.h"

/* The benchmarks that failed in most runs, by row_key with KEY_MACHINE. They are not judged. */
struct map failures_find(struct arena *arena, const struct gate_input *input);

/* Gives each of them one result, and notes those that failed in fewer runs. */
void failures_add(struct arena *arena, const struct gate_input *input, struct verdict *verdict);

#endif
