/* Gathers the measurements of harnesses that report each repetition as a result of its own. */
#ifndef INGESTER_SAMPLE_SET_H
#define INGESTER_SAMPLE_SET_H

#include "base/map.h"
#include "ingester/measure.h"

struct sampled_metric {
    struct measure measure;
    double *values;
    size_t count;
};

struct sampled_benchmark {
    const char *name;
    const char *failure;
    void *detail; /* the caller's */
    struct sampled_metric *metrics;
    size_t metric_count;
    struct map metric_index;
};

/* Start with the arena, and the rest zeroed. Texts are kept, not copied. */
struct sample_set {
    struct arena *arena;
    struct sampled_benchmark *benchmarks; /* in order of first appearance */
    size_t count;
    struct map index;
};

/* Adds the benchmark if it is new. The address holds until the next is added. */
struct sampled_benchmark *sample_set_benchmark(struct sample_set *set, const char *name);

/* Adds a benchmark even if one has its name. From now on the name means this one. */
struct sampled_benchmark *sample_set_add_benchmark(struct sample_set *set, const char *name);

/* One more sample of the measure's metric. A value that is not finite is left out. */
void sample_set_add(struct sample_set *set, struct sampled_benchmark *benchmark,
                    struct measure measure);

/* The rows of the benchmark just begun: its failure, or each metric's median with its samples. */
void sample_set_write(struct reader *reader, const struct sampled_benchmark *benchmark);

#endif
