/* Which series to ask the store for. */
#ifndef GATE_BASELINE_WANTED_H
#define GATE_BASELINE_WANTED_H

#include "gate/policy.h"

/* A row for each series whose past may be needed in order to judge `head`. */
struct rows series_wanted(struct arena *arena, const struct rows *head,
                          const struct policy *policy);

#endif
