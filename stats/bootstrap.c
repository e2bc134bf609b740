#include "stats/bootstrap.h"

#include <math.h>
#include <stdlib.h>

#include "stats/descriptive.h"
#include "stats/random.h"

enum { FEW_SAMPLES = 20 };

struct launch {
    const double *sorted;
    size_t count;
    size_t copies; /* in the current resample */
};

struct sorted_run {
    const struct sampled_run *given;
    const double *sorted;
    size_t count;
    double median;
    struct launch *launches;
    size_t launch_count; /* 0 where launches add no level: there is one, or each has one sample */
};

static struct sorted_run sort_run(struct arena *arena, const struct sampled_run *run)
{
    struct sorted_run out = { .given = run,
                              .sorted = stats_sorted_copy(arena, run->samples, run->count),
                              .count = run->count };
    const double *values = run->samples;

    out.median = stats_median(out.sorted, out.count);
    if (run->count < 2 || (run->unit == 0 && out.sorted[0] <= 0))
        return (struct sorted_run){ .given = run };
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
    double lower = random_order_statistic(random, (total + 1) / 2, total);

    if (total % 2 == 1)
        return value_at(run, total, lower);
    /* The next one up is the least of the half that lies above. */
    double upper = 1 - (1 - lower) * pow(random_uniform(random), 2 / (double)total);

    return value_at(run, total, lower) / 2 + value_at(run, total, upper) / 2;
}

static double draw_score(struct sorted_run *run, struct random *random)
{
    const struct sampled_run *given = run->given;

    if (run->count == 0)
        return given->score + (given->error > 0 ? given->error * random_normal(random) : 0);

    double median = draw_run_median(run, random);

    return given->score +
           (given->unit > 0 ? (median - run->median) / given->unit : log(median / run->median));
}

/* A run that may be drawn. Its samples are sorted when it first is. */
struct candidate {
    const struct sampled_run *given;
    double weight;
    double weight_so_far;
    struct sorted_run *sorted;
};

static int by_score(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;

    if (a->given->score != b->given->score)
        return a->given->score < b->given->score ? -1 : 1;
    if (a->given->error != b->given->error)
        return a->given->error < b->given->error ? -1 : 1;
    return (a->weight > b->weight) - (a->weight < b->weight);
}

static struct sorted_run *draw_run(struct arena *arena, struct candidate *candidates, size_t count,
                                   struct random *random)
{
    double drawn = random_uniform(random) * candidates[count - 1].weight_so_far;

    for (; count > 1; count -= count / 2)
        candidates += candidates[count / 2 - 1].weight_so_far < drawn ? count / 2 : 0;
    if (!candidates->sorted) {
        candidates->sorted = ARENA_NEW(arena, struct sorted_run);
        *candidates->sorted = sort_run(arena, candidates->given);
    }
    return candidates->sorted;
}

/*
 * The median of a few samples jumps from one to the next, which overstates its error, so that of
 * their mean bounds it. Infinite unless they are few and independent.
 */
static double error_of_few(const struct sorted_run *run)
{
    double scores[FEW_SAMPLES];
    double unit = run->given->unit;

    if (run->count == 0 || run->count > FEW_SAMPLES || run->launch_count > 0)
        return INFINITY;
    for (size_t i = 0; i < run->count; i++)
        scores[i] = unit > 0 ? run->sorted[i] / unit : log(run->sorted[i]);
    return stats_stddev(scores, run->count) / sqrt((double)run->count);
}

double stats_bootstrap_error(const struct sampled_run *runs, size_t count, struct resampling how)
{
    struct arena scratch = { 0 };
    struct candidate *candidates = ARENA_ARRAY(&scratch, struct candidate, count);
    double *scores = ARENA_ARRAY(&scratch, double, how.draws);
    double *medians = ARENA_ARRAY(&scratch, double, how.resamples);
    struct random random = random_seeded(1);
    size_t known = 0;

    for (size_t i = 0; i < count; i++)
        if (!how.weights || how.weights[i] > 0)
            candidates[known++] =
                (struct candidate){ .given = &runs[i], .weight = how.weights ? how.weights[i] : 1 };
    qsort(candidates, known, sizeof *candidates, by_score);
    for (size_t i = 0; i < known; i++)
        candidates[i].weight_so_far =
            candidates[i].weight + (i > 0 ? candidates[i - 1].weight_so_far : 0);

    /* Nothing is left to resample in one run without samples. */
    double error = candidates->given->error;

    if (known > 1 || candidates->given->count > 1) {
        for (size_t resample = 0; resample < how.resamples; resample++) {
            for (size_t i = 0; i < how.draws; i++)
                scores[i] = draw_score(draw_run(&scratch, candidates, known, &random), &random);
            medians[resample] = stats_select_median(scores, how.draws);
        }
        error = stats_stddev(medians, how.resamples);
        if (known == 1)
            error = fmin(error, error_of_few(candidates->sorted));
    }
    arena_release(&scratch);
    return error < LARGEST_SCORE ? error : LARGEST_SCORE;
}

double stats_bootstrap_run(const struct sampled_run *run)
{
    return stats_bootstrap_error(run, 1, (struct resampling){ NULL, 1, BOOTSTRAP_RESAMPLES });
}
