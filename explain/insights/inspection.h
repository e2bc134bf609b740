/* The checks that look at one benchmark at a time, and what they share. */
#ifndef EXPLAIN_INSIGHTS_INSPECTION_H
#define EXPLAIN_INSIGHTS_INSPECTION_H

#include "explain/insights.h"

struct inspection {
    struct arena *arena;
    struct arena scratch; /* released after each benchmark */
    struct insights *insights;
    const struct benchmark *base; /* NULL when the benchmark has one side */
    const struct benchmark *head;
    const cJSON *meta; /* of the head; may be NULL */
};

/* A list of facts for inspection_report; FACTS({ "median_ns", 12 }, { "floor_ns", 11 }). */
#define FACTS(...) ((const struct fact[]){ __VA_ARGS__, { NULL, 0 } })

/* Adds an insight about the head. `facts` may be NULL, and is copied. */
void inspection_report(struct inspection *inspection, enum insight_kind kind, double strength,
                       const struct fact *facts, const char *format, ...) PRINTF_LIKE(5, 6);

/* A value with its unit, for the evidence. */
const char *inspection_amount(struct inspection *inspection, double value, const char *unit);

void inspect_samples(struct inspection *inspection);
void inspect_workload(struct inspection *inspection);
void inspect_change(struct inspection *inspection);

#endif
