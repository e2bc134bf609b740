/* What would settle or clear a verdict. */
#ifndef GATE_NEXT_STEP_H
#define GATE_NEXT_STEP_H

#include "gate/verdict.h"

/* NULL for a pass. `is_stored` says whether commands that need the database are any help. */
const char *next_step_for(struct arena *arena, const struct verdict *verdict, bool is_stored);

#endif
