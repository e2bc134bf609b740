/* Gathers the measurements of harnesses that report each repetition as a result of its own. */
#ifndef INGESTER_TALLY_H
#define INGESTER_TALLY_H

#include "base/map.h"
#include "ingester/measure.h"

struct tally_metric {
    struct measure measure;
    double *values;
    size_t count;
};

struct tally_benchmark {
    const char *name;
    const char *failure;
    void *detail; /* the caller's */
    struct tally_metric *metrics;
    size_t metric_count;
    struct map metric_index;
};

/* Start with the arena, and the rest zeroed. Texts are kept, not copied. */
struct tally {
    struct arena *arena;
    struct tally_benchmark *benchmarks; /* in order of first sight */
    size_t count;
    struct map index;
};

/* Adds the benchmark if it is new. The address holds until the next is added. */
struct tally_benchmark *tally_benchmark(struct tally *tally, const char *name);

/* Adds a benchmark even if one has its name. From now on the name means this one. */
struct tally_benchmark *tally_another(struct tally *tally, const char *name);

/* One more sample of the measure's metric. A value that is not finite is left out. */
void tally_add(struct tally *tally, struct tally_benchmark *benchmark, struct measure measure);

/* The rows of the benchmark just begun: its failure, or each metric's median with its samples. */
void tally_write(struct reader *reader, const struct tally_benchmark *benchmark);

#endif
