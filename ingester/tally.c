#include "ingester/tally.h"

#include <math.h>

struct tally_benchmark *tally_another(struct tally *tally, const char *name)
{
    map_put(tally->arena, &tally->index, name, tally->count);

    struct tally_benchmark *benchmark = ARENA_PUSH(tally->arena, tally->benchmarks, tally->count);

    benchmark->name = name;
    return benchmark;
}

struct tally_benchmark *tally_benchmark(struct tally *tally, const char *name)
{
    size_t index;

    return map_get(&tally->index, name, &index) ? &tally->benchmarks[index]
                                                : tally_another(tally, name);
}

void tally_add(struct tally *tally, struct tally_benchmark *benchmark, struct measure measure)
{
    if (!isfinite(measure.value))
        return;

    size_t index = map_intern(tally->arena, &benchmark->metric_index, measure.metric);

    if (index == benchmark->metric_count)
        ARENA_PUSH(tally->arena, benchmark->metrics, benchmark->metric_count)->measure = measure;

    struct tally_metric *metric = &benchmark->metrics[index];

    *ARENA_PUSH(tally->arena, metric->values, metric->count) = measure.value;
}

void tally_write(struct reader *reader, const struct tally_benchmark *benchmark)
{
    if (benchmark->failure) {
        reader_failure(reader, benchmark->failure);
        return;
    }
    for (size_t i = 0; i < benchmark->metric_count; i++) {
        const struct tally_metric *metric = &benchmark->metrics[i];
        const struct measure *measure = &metric->measure;
        struct summary summary = summary_scaled(metric->values, metric->count, 1);

        if (text_equal(measure->metric, METRIC_MEDIAN_NS))
            reader_timing(reader, &summary);
        else
            reader_sampled(reader, measure->metric, summary.median, measure->unit, measure->better,
                           &summary);
    }
}
