/* Guessing which uncompared series were renamed. */
#ifndef GATE_RENAMES_H
#define GATE_RENAMES_H

#include "gate/verdict.h"

/* The [alias] sections that would match uncompared series with new ones; NULL if none would. */
const char *renames_suggest(struct arena *arena, const struct verdict *verdict);

#endif
