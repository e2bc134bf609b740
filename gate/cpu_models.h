/* A hosted runner label covers several CPU models, and a job does not choose which it gets. */
#ifndef GATE_CPU_MODELS_H
#define GATE_CPU_MODELS_H

#include "gate/verdict.h"

/*
 * Clears a slowdown that the base branch already shows on other models, in commits that were
 * never measured on this one.
 */
void cpu_models_excuse(struct arena *arena, const struct series *series, struct result *result);

/* Makes one result of a series whose re-runs landed on different models, by counting the runs. */
void cpu_models_pool(struct arena *arena, struct verdict *verdict);

#endif
