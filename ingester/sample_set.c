#include "ingester/sample_set.h"

#include <math.h>

struct sampled_benchmark *sample_set_add_benchmark(struct sample_set *set, const char *name)
{
    map_put(set->arena, &set->index, name, set->count);

    struct sampled_benchmark *benchmark = ARENA_PUSH(set->arena, set->benchmarks, set->count);

    benchmark->name = name;
    return benchmark;
}

struct sampled_benchmark *sample_set_benchmark(struct sample_set *set, const char *name)
{
    size_t index;

    return map_get(&set->index, name, &index) ? &set->benchmarks[index]
                                              : sample_set_add_benchmark(set, name);
}

void sample_set_add(struct sample_set *set, struct sampled_benchmark *benchmark,
                    struct measure measure)
{
    if (!isfinite(measure.value))
        return;

    size_t index = map_intern(set->arena, &benchmark->metric_index, measure.metric);

    if (index == benchmark->metric_count)
        ARENA_PUSH(set->arena, benchmark->metrics, benchmark->metric_count)->measure = measure;

    struct sampled_metric *metric = &benchmark->metrics[index];

    metric->measure.rounded_to = fmax(metric->measure.rounded_to, measure.rounded_to);
    *ARENA_PUSH(set->arena, metric->values, metric->count) = measure.value;
}

void sample_set_write(struct reader *reader, const struct sampled_benchmark *benchmark)
{
    if (benchmark->failure) {
        reader_failure(reader, benchmark->failure);
        return;
    }
    for (size_t i = 0; i < benchmark->metric_count; i++) {
        const struct sampled_metric *metric = &benchmark->metrics[i];
        const struct measure *measure = &metric->measure;
        struct summary summary = summary_scaled(metric->values, metric->count, 1);

        reader->rounded_to = measure->rounded_to;
        if (text_equal(measure->metric, METRIC_MEDIAN_NS))
            reader_timing(reader, &summary);
        else
            reader_sampled(reader, measure->metric, summary.median, measure->unit, measure->better,
                           &summary);
    }
}
