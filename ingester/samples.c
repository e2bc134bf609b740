#include "ingester/samples.h"

#include <math.h>
#include <stdlib.h>

#include "stats/descriptive.h"

static bool is_ascending(const double *values, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (values[i] < values[i - 1])
            return false;
    return true;
}

static double median_of(const double *values, size_t count)
{
    if (is_ascending(values, count))
        return stats_median(values, count);

    struct arena scratch = { 0 };
    double median = stats_select_median(arena_copy(&scratch, values, count, sizeof *values), count);

    arena_release(&scratch);
    return median;
}

struct summary summary_of(struct samples samples)
{
    struct summary summary = { samples, (int64_t)samples.count, NAN, NAN, NAN, NAN, NAN };

    if (samples.count == 0)
        return summary;

    struct moments moments = stats_moments(samples.values, samples.count);

    summary.median = median_of(samples.values, samples.count);
    summary.mean = moments.mean;
    summary.stddev = moments.stddev;
    summary.min = summary.max = samples.values[0];
    for (const double *value = samples.values; value < samples.values + samples.count; value++) {
        summary.min = *value < summary.min ? *value : summary.min;
        summary.max = *value > summary.max ? *value : summary.max;
    }
    return summary;
}

struct placed {
    double value;
    size_t place;
};

static int by_place(const void *left, const void *right)
{
    const struct placed *a = left;
    const struct placed *b = right;

    return (a->place > b->place) - (a->place < b->place);
}

static int by_value(const void *left, const void *right)
{
    const struct placed *a = left;
    const struct placed *b = right;

    return a->value != b->value ? (a->value > b->value) - (a->value < b->value) : by_place(a, b);
}

/* From the lowest to the highest, or the middle one alone. */
static size_t spaced_rank(size_t index, size_t wanted, size_t count)
{
    return wanted == 1 ? count / 2 : (size_t)((uint64_t)index * (count - 1) / (wanted - 1));
}

static void thin(const double *values, size_t count, double *kept, size_t wanted)
{
    if (is_ascending(values, count)) {
        for (size_t i = 0; i < wanted; i++)
            kept[i] = values[spaced_rank(i, wanted, count)];
        return;
    }

    struct placed *all = memory_resize(NULL, count, sizeof *all);

    for (size_t i = 0; i < count; i++)
        all[i] = (struct placed){ values[i], i };
    qsort(all, count, sizeof *all, by_value);
    for (size_t i = 0; i < wanted; i++)
        all[i] = all[spaced_rank(i, wanted, count)];
    qsort(all, wanted, sizeof *all, by_place);
    for (size_t i = 0; i < wanted; i++)
        kept[i] = all[i].value;
    free(all);
}

/* Each launch keeps one sample, and its share of the rest. */
static void thin_launches(struct samples samples, double *kept, size_t *kept_sizes)
{
    uint64_t spare = ROW_SAMPLE_LIMIT - samples.launch_count;
    uint64_t surplus = samples.count - samples.launch_count;
    uint64_t surplus_seen = 0;

    for (size_t i = 0; i < samples.launch_count; i++) {
        size_t size = samples.launch_sizes[i];
        uint64_t given = spare * surplus_seen / surplus;

        surplus_seen += size - 1;
        kept_sizes[i] = (size_t)(1 + spare * surplus_seen / surplus - given);
        thin(samples.values, size, kept, kept_sizes[i]);
        samples.values += size;
        kept += kept_sizes[i];
    }
}

/* Leaves out empty launches, and forgets them all where a row has no room for each. */
static size_t *copy_launches(struct arena *arena, struct samples *samples)
{
    size_t *sizes = ARENA_ARRAY(arena, size_t, samples->launch_count);
    size_t count = 0;

    for (size_t i = 0; i < samples->launch_count; i++)
        if (samples->launch_sizes[i])
            sizes[count++] = samples->launch_sizes[i];
    samples->launch_count = count > 1 && count <= ROW_SAMPLE_LIMIT ? count : 0;
    samples->launch_sizes = samples->launch_count ? sizes : NULL;
    return sizes;
}

struct samples samples_keep(struct arena *arena, struct samples samples, double scale)
{
    if (samples.count == 0)
        return (struct samples){ 0 };

    size_t *sizes = copy_launches(arena, &samples);
    size_t count = samples.count < ROW_SAMPLE_LIMIT ? samples.count : ROW_SAMPLE_LIMIT;
    double *values = arena_copy(arena, samples.values, count, sizeof *values);

    if (count < samples.count && samples.launch_count)
        thin_launches(samples, values, sizes);
    else if (count < samples.count)
        thin(samples.values, samples.count, values, count);
    for (size_t i = 0; i < count; i++)
        values[i] *= scale;
    return (struct samples){ values, count, samples.launch_sizes, samples.launch_count };
}

struct summary summary_scaled(double *values, size_t count, double scale)
{
    for (size_t i = 0; i < count; i++)
        values[i] *= scale;
    return summary_of((struct samples){ .values = values, .count = count });
}
