/* Rows gathered by benchmark. */
#ifndef EXPLAIN_BENCHMARKS_H
#define EXPLAIN_BENCHMARKS_H

#include "base/json.h"
#include "base/map.h"
#include "base/row.h"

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

/* Equal for the rows of one benchmark, whatever their metric, run or host. */
const char *benchmark_key(struct arena *arena, const struct row *row);

/* The name, followed by the runtime unless that is the default one. */
const char *benchmark_label(struct arena *arena, const struct row *row);

#endif
