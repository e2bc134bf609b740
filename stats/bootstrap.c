#include "stats/bootstrap.h"

#include <math.h>

#include "stats/descriptive.h"
#include "stats/random.h"
#include "stats/student.h"

struct launch {
    const double *sorted;
    size_t count;
    size_t copies; /* in the current resample */
};

struct sorted_run {
    const double *sorted;
    size_t count;
    struct launch *launches;
    size_t launch_count; /* 0 where launches add no level: there is one, or each has one sample */
};

struct sorted_side {
    struct sorted_run *runs;
    size_t count;
    double *medians; /* room for one per run */
};

static struct sorted_run sort_run(struct arena *arena, const struct sampled_run *run)
{
    struct sorted_run out = { .sorted = stats_sorted_copy(arena, run->values, run->count),
                              .count = run->count };
    const double *values = run->values;

    if (run->launch_count < 2 || run->launch_count == run->count)
        return out;
    out.launches = ARENA_ARRAY(arena, struct launch, run->launch_count);
    for (size_t i = 0; i < run->launch_count; i++) {
        size_t size = run->launch_sizes[i];

        if (size > 0)
            out.launches[out.launch_count++] =
                (struct launch){ .sorted = stats_sorted_copy(arena, values, size), .count = size };
        values += size;
    }
    return out;
}

static struct sorted_side sort_side(struct arena *arena, struct sampled_side side)
{
    struct sorted_side out = { ARENA_ARRAY(arena, struct sorted_run, side.count), side.count,
                               ARENA_ARRAY(arena, double, side.count) };

    for (size_t i = 0; i < side.count; i++)
        out.runs[i] = sort_run(arena, &side.runs[i]);
    return out;
}

static size_t count_up_to(const struct launch *launch, double limit)
{
    size_t low = 0;
    size_t high = launch->count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (launch->sorted[middle] <= limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The value at a share of the way through the `total` samples of the launches now drawn. */
static double value_at(const struct sorted_run *run, size_t total, double share)
{
    size_t rank = (size_t)fmin(share * (double)total, (double)(total - 1));
    size_t low = 0;
    size_t high = run->count - 1;

    if (run->launch_count == 0)
        return run->sorted[rank];
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        size_t reached = 0;

        for (size_t i = 0; i < run->launch_count; i++)
            if (run->launches[i].copies > 0)
                reached +=
                    run->launches[i].copies * count_up_to(&run->launches[i], run->sorted[middle]);
        if (reached > rank)
            high = middle;
        else
            low = middle + 1;
    }
    return run->sorted[low];
}

/* Gives the number of samples in the launches that were drawn. */
static size_t draw_launches(struct sorted_run *run, struct random *random)
{
    size_t total = 0;

    for (size_t i = 0; i < run->launch_count; i++)
        run->launches[i].copies = 0;
    for (size_t i = 0; i < run->launch_count; i++) {
        struct launch *launch = &run->launches[random_below(random, run->launch_count)];

        launch->copies++;
        total += launch->count;
    }
    return total;
}

/*
 * Resampling sorted values is looking up uniform numbers in them, so a resample's median is the
 * value at the median of those numbers. That has a known distribution and is drawn directly.
 */
static double draw_run_median(struct sorted_run *run, struct random *random)
{
    size_t total = run->launch_count > 0 ? draw_launches(run, random) : run->count;

    if (run->count == 1)
        return run->sorted[0];
    double lower = random_order_statistic(random, (total + 1) / 2, total);

    if (total % 2 == 1)
        return value_at(run, total, lower);
    /* The next one up is the least of the half that lies above. */
    double upper = 1 - (1 - lower) * pow(random_uniform(random), 2 / (double)total);

    return value_at(run, total, lower) / 2 + value_at(run, total, upper) / 2;
}

static double draw_median(struct sorted_side *side, struct random *random)
{
    for (size_t i = 0; i < side->count; i++)
        side->medians[i] = draw_run_median(&side->runs[random_below(random, side->count)], random);
    return stats_select_median(side->medians, side->count);
}

static double observed_median(struct sorted_side *side)
{
    for (size_t i = 0; i < side->count; i++)
        side->medians[i] = stats_median(side->runs[i].sorted, side->runs[i].count);
    return stats_select_median(side->medians, side->count);
}

/* The members of the outermost level that has several; infinite for a side that cannot vary. */
static double independent_units(const struct sorted_side *side)
{
    const struct sorted_run *run = side->runs;

    if (side->count > 1)
        return (double)side->count;
    if (run->launch_count > 1)
        return (double)run->launch_count;
    return run->count > 1 ? (double)run->count : INFINITY;
}

struct ratio_estimate stats_bootstrap_ratio(struct sampled_side base, struct sampled_side head,
                                            struct resampling how)
{
    struct arena scratch = { 0 };
    struct sorted_side below = sort_side(&scratch, base);
    struct sorted_side above = sort_side(&scratch, head);
    struct random random = random_seeded(how.seed);
    double *ratios = ARENA_ARRAY(&scratch, double, how.resamples);
    double divisor = observed_median(&below);
    struct ratio_estimate out = { divisor > 0 ? observed_median(&above) / divisor : NAN, NAN, NAN,
                                  NAN };

    for (size_t i = 0; i < how.resamples && divisor > 0; i++) {
        divisor = draw_median(&below, &random);
        ratios[i] = draw_median(&above, &random) / divisor;
    }
    if (divisor > 0) {
        double freedom = independent_units(&below) + independent_units(&above) - 2;
        double tail = stats_t_tail(stats_t_critical((1 - how.confidence) / 2, freedom), INFINITY);

        out.sd = stats_stddev(ratios, how.resamples);
        out.low = fmin(out.ratio, stats_select_quantile(ratios, how.resamples, tail));
        out.high = fmax(out.ratio, stats_select_quantile(ratios, how.resamples, 1 - tail));
    }
    arena_release(&scratch);
    return out;
}
