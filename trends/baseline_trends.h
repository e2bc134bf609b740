/* The history of each of a verdict's results. */
#ifndef TRENDS_BASELINE_TRENDS_H
#define TRENDS_BASELINE_TRENDS_H

#include "gate/verdict.h"
#include "trends/changes.h"

#define NO_TIMELINE SIZE_MAX

struct baseline_trends {
    struct trends found;
    size_t *of_result; /* for each result, the index of its timeline, or NO_TIMELINE */
};

/* `baseline` is in commit order, oldest first. */
struct baseline_trends baseline_trends_of(struct arena *arena, const struct verdict *verdict,
                                          const struct rows *baseline, const struct policy *policy);

#endif
