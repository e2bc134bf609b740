/* Rows gathered by benchmark, and the checks that look at one benchmark at a time. */
#ifndef EXPLAIN_BENCHMARKS_H
#define EXPLAIN_BENCHMARKS_H

#include "base/json.h"
#include "base/map.h"
#include "explain/insights.h"

/* The rows of one benchmark in its latest run. */
struct benchmark {
    const char *key;         /* its benchmark_key */
    const struct row **rows; /* at least one */
    size_t count;
    const struct row *central; /* its time or throughput; NULL when it has none */
};

struct benchmarks {
    struct benchmark *items;
    size_t count;
    struct map indexes; /* by benchmark_key, followed by the host */
    struct map latest;  /* by benchmark_key alone */
};

struct benchmarks benchmarks_gather(struct arena *arena, const struct rows *rows);

/* The benchmark of `row`, on its host if there is a choice; NULL when there is none. */
const struct benchmark *benchmarks_find(struct arena *scratch, const struct benchmarks *benchmarks,
                                        const struct row *row);

/* NULL, or NaN, when the benchmark is NULL or lacks the metric. */
const struct row *benchmark_row(const struct benchmark *benchmark, const char *metric);
double benchmark_value(const struct benchmark *benchmark, const char *metric);

/* The row that stands for the benchmark: its central one, else its first. */
const struct row *benchmark_main_row(const struct benchmark *benchmark);
/* That row's meta; NULL when it has none. */
const cJSON *benchmark_meta(struct arena *arena, const struct benchmark *benchmark);

/* Nanoseconds an operation, from the central time or rate; NaN when neither gives it. */
double benchmark_time(const struct benchmark *benchmark);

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
