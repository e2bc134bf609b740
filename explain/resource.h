/* What a metric, a profile or an insight is about, so that a lead is about the gated metric. */
#ifndef EXPLAIN_RESOURCE_H
#define EXPLAIN_RESOURCE_H

#include "explain/insights.h"
#include "explain/profile.h"

/* Time includes rates and counts of instructions; no profile divides up RESOURCE_OTHER. */
enum resource { RESOURCE_TIME, RESOURCE_MEMORY, RESOURCE_OTHER };

enum resource row_resource(const struct row *row);
enum resource profile_resource(const struct profile *profile);

/* Whether an insight of this kind can explain a change in that resource, or cast doubt on it. */
bool insight_bears_on(enum insight_kind kind, enum resource resource);

/* Equal for the rows of one benchmark that measure one resource. */
const char *resource_key(struct arena *arena, const struct row *row, enum resource resource);

#endif
