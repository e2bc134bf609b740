/* A paired comparison of some benchmarks only, in which nothing but their change counts. */
#ifndef GATE_PAIRED_FOCUS_H
#define GATE_PAIRED_FOCUS_H

#include "base/bisection.h"
#include "gate/paired/comparison.h"

/* The policy with no budgets and no mere warnings. A `metric`, if not NULL, is gated. */
struct policy focus_policy(struct arena *arena, const struct policy *policy, const char *metric);

/* The rows that the selector matches: by the whole name if any does, else by a part of it. */
struct rows focus_choose(struct arena *arena, const struct rows *rows,
                         const struct selector *selector);

/* The measurements of the series in `chosen`, under the names that aliases give them today. */
struct rows focus_rows(struct arena *arena, const struct policy *policy, const struct rows *chosen,
                       const struct rows *rows);

/* The result that regressed most, else the one that came nearest; NULL if none was compared. */
const struct result *focus_worst(const struct verdict *verdict);

/* NULL gives one of which nothing is known. */
struct worsening worsening_of(const struct result *result);

#endif
