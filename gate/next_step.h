/* What would settle or clear a verdict. */
#ifndef GATE_NEXT_STEP_H
#define GATE_NEXT_STEP_H

#include "gate/verdict.h"

/* NULL for a pass. `is_stored` says whether commands that need the database are any help. */
const char *next_step_for(struct arena *arena, const struct verdict *verdict, bool is_stored);

/* The few words on what will end the wait that a pending status has room for; else "". */
const char *next_step_in_brief(struct arena *arena, const struct verdict *verdict);

#endif
