/* What a reader should know beside the verdict. */
#ifndef GATE_REMARKS_H
#define GATE_REMARKS_H

#include "gate/verdict.h"

/* Why two rows of one name cannot be compared. */
const char *remark_on_mismatch(struct arena *arena, const struct row *base, const struct row *head);

/* Why a series has no past, as the reason of its result. */
const char *remark_on_new(struct arena *arena, const struct series *series);

/* Adds a note if the harness has said that the row is not fit to compare. */
void remark_on_caveat(struct arena *arena, const struct row *row, struct strings *notes);

/* Adds notes on changed runtimes and images, borrowed baselines, assumed noise and caveats. */
void remarks_add(struct arena *arena, const struct series_set *set, const struct policy *policy,
                 struct verdict *verdict);

#endif
