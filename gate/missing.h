/* The series that the base gates and that the runs under test did not compare. */
#ifndef GATE_MISSING_H
#define GATE_MISSING_H

#include "gate/input.h"

/* Adds a result for each, and names the absent jobs. The verdict has every other result already. */
void missing_add(struct arena *arena, const struct gate_input *input, const struct series_set *set,
                 struct verdict *verdict);

#endif
