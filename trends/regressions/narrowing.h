/* What a bisection of a regression is asked, and what its answer changes. */
#ifndef TRENDS_REGRESSIONS_NARROWING_H
#define TRENDS_REGRESSIONS_NARROWING_H

#include "base/bisection.h"
#include "base/regression.h"
#include "gate/policy.h"
#include "trends/commit_log.h"

/* The series to search by. One that cannot be bisected is an ERROR_INPUT. */
bool regression_selector(struct arena *arena, const struct regression *one, struct selector *out,
                         struct error *err);

/* Records the outcome and, if it lies in one stretch, its commits. `log` is of the bad end. */
void regression_narrow(struct arena *arena, struct regression *one,
                       const struct bisection *bisection, const struct commit_log *log,
                       int64_t now);

#endif
