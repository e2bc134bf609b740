/* What would settle or clear a verdict. */
#ifndef GATE_NEXT_STEP_H
#define GATE_NEXT_STEP_H

#include "gate/verdict.h"

/* NULL for a pass. `is_stored` says whether commands that need the database are any help. */
const char *next_step_for(struct arena *arena, const struct verdict *verdict, bool is_stored);

/* A suspect, if only another run of the commit before can settle each of them; else NULL. */
const struct result *next_step_awaiting_parent(const struct verdict *verdict);

/* That commit is the newest that measured the series, and may be older than the base. */
const char *next_step_parent_of(const struct result *result);

#endif
