/* What would settle or clear a verdict. */
#ifndef GATE_NEXT_STEP_H
#define GATE_NEXT_STEP_H

#include "gate/input.h"

/* NULL for a pass. */
const char *next_step_for(struct arena *arena, const struct gate_input *input,
                          const struct verdict *verdict);

/* The few words on what will end the wait that a pending status has room for; else "". */
const char *next_step_in_brief(const struct verdict *verdict);

#endif
