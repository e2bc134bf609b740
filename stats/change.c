#include "stats/change.h"

#include <math.h>

#include "stats/descriptive.h"

/* After this many moves the assumed and the learned noise count equally. */
static const double even_at_moves = 3;
/* Real noise has heavy tails, however much of it has been seen. */
static const double learned_freedom = 16;
/* Runners differ by this many times the noise on one, and take as many times longer to learn. */
static const double runners_over_one_machine = 1.6;

/* A suite's noise grows with the root of its common outlier, and is as learned at this size. */
static const double neutral_outlier = 2.2;
/* A run's scatter is how much better than forecast its series are, at this quantile. */
static const double scatter_share = 0.9;
/* Where hosted runners have little history, it stands for this much noise. */
static const double noise_in_scatters = 0.75;

/* The parent commit is a second candidate for the baseline from this many deviations. */
static const double parent_differs_from = 1;

/* One run is taken for an outlier up to this many times the suite's worst on record. */
static const double over_worst_outlier = 4;
/* A short record of hosted runners has yet to meet its outliers: this far, or many scatters. */
static const double unseen_outlier = 0.6;
static const double unseen_outlier_in_scatters = 65;

/* What the timed series of a run show together. */
struct run_summary {
    bool has_runner;
    struct runner_change runner;
    double scatter;
    double scatter_in_moves;
};

/* How much the assumed noise counts beside this many observed moves. */
static double assumed_share(double moves)
{
    return 1 / (1 + pow(moves / even_at_moves, 2));
}

/* On one machine the assumed noise is taken to be normal. */
static double freedom_at(double share)
{
    return learned_freedom / (1 - share);
}

/* The assumption gives way to what is learned, but never hides a larger noise. */
static double blend(double learned, double assumed, double share)
{
    return fmax(learned * learned, (1 - share) * learned * learned + share * assumed * assumed);
}

/* Scatter is read on the better side, so that slowdowns cannot hide each other. */
static struct run_summary summarise(const struct suite_history *suite,
                                    const struct run_comparison *comparisons, size_t run)
{
    struct arena scratch = { 0 };
    double *changes = ARENA_ARRAY(&scratch, double, suite->count);
    double *gains_in_moves = ARENA_ARRAY(&scratch, double, suite->count);
    struct run_summary summary = { 0 };
    size_t count = 0;

    for (size_t i = 0; i < suite->count; i++) {
        if (!suite->series[i].is_timed || comparisons[i].level_jobs == 0)
            continue;
        changes[count] = suite->series[i].scores[run] - comparisons[i].level;
        gains_in_moves[count++] = -comparisons[i].forecast.residual / suite->series[i].noise.mean;
    }
    if (count >= RUNNER_QUORUM) {
        /* One series that really got better is no scatter, however small the suite. */
        double share = fmin(scatter_share, (double)(count - 2) / (double)(count - 1));

        summary.has_runner = true;
        summary.runner = stats_runner_change(changes, count);
        summary.scatter = summary.runner.of_others[ABOVE_MEDIAN] -
                          stats_select_quantile(changes, count, 1 - share);
        summary.scatter_in_moves = stats_select_quantile(gains_in_moves, count, share);
    }
    arena_release(&scratch);
    return summary;
}

/* The deviation of a run from its forecast, as the history shows it. */
static double learned_noise(const struct suite_history *suite, const struct series_history *series,
                            const struct forecast *forecast, const struct run_summary *summary)
{
    double variance = (forecast->disagreement + series->least_noise) * series->noise.mean;

    return sqrt(variance * fmax(suite->common_outlier / neutral_outlier, 1) *
                fmin(fmax(summary->scatter_in_moves, 1), EXTREME_DEVIATIONS));
}

/* The part of the parent's own change that counts: none within its noise, and all well beyond. */
static double beyond_noise(double change, double variance)
{
    double share = (fabs(change) / sqrt(variance) - parent_differs_from) /
                   (UNUSUAL_DEVIATIONS - parent_differs_from);

    return change * fmin(fmax(share, 0), 1);
}

/* One run of the parent cannot say whether it or the level is the true baseline. */
static struct interval against_either(double change, double parent, double rounding)
{
    return (struct interval){ change - fmax(parent, 0) - rounding,
                              change - fmin(parent, 0) + rounding };
}

static struct series_change exact_change(double change, double rounding)
{
    return (struct series_change){
        .run = stats_plain_change(
            (struct difference){ .size = against_either(change, 0, rounding) }, INFINITY)
    };
}

/* One series in one run, with all that its change is made from. */
struct evidence {
    const struct suite_history *suite;
    const struct series_history *series;
    const struct run_comparison *comparison;
    struct run_summary summary; /* zeroed for a series that is not timed */
    double measured;            /* the run over the level */
    double parent;              /* the parent commit over the level */
};

/* The variances of the series by itself, or of the runner. */
static struct difference with_noise(const struct run_comparison *given, double learned,
                                    double assumed, double share)
{
    return (struct difference){
        .run_variance = blend(learned, assumed, share),
        .base_variance = share * assumed * assumed / (double)given->level_jobs,
    };
}

/* Outliers are learned like noise. Before that, one machine is taken to have none. */
static double outlier_limit(const struct suite_history *suite, const struct difference *change,
                            double share)
{
    double learned = fmax(over_worst_outlier * suite->worst_outlier, EXTREME_DEVIATIONS);

    return fmax((1 - share) * learned * sqrt(change->run_variance),
                UNUSUAL_DEVIATIONS * sqrt(change->run_variance + change->base_variance));
}

/* No noise excuses a doubling, so a parent that is half way to one counts in any noise. */
static double parent_as_measured(const struct evidence *evidence, double runner_variance,
                                 double share)
{
    double variance =
        blend(evidence->series->noise.mean, evidence->comparison->assumed, share) + runner_variance;
    double parent = evidence->parent;

    return parent > log(DOUBLING) / 2 || fabs(parent) > UNUSUAL_DEVIATIONS * sqrt(variance) ? parent
                                                                                            : 0;
}

static struct series_change change_of(const struct evidence *evidence)
{
    const struct run_comparison *given = evidence->comparison;
    const struct forecast *forecast = &given->forecast;
    const struct run_summary *summary = &evidence->summary;
    bool is_other_runner = given->is_other_runner && evidence->series->is_timed;
    double machines = is_other_runner ? runners_over_one_machine : 1;
    double share =
        assumed_share(fmin(evidence->series->noise.moves, (double)given->like_runs) / machines);
    double scatter = is_other_runner ? noise_in_scatters * summary->scatter : 0;
    double assumed_runner = given->assumed * machines;
    double assumed =
        hypot(given->assumed, is_other_runner && !summary->has_runner ? assumed_runner : scatter);
    double unseen = is_other_runner
                        ? sqrt(share) * fmax(unseen_outlier, unseen_outlier_in_scatters * scatter)
                        : 0;
    struct difference own = with_noise(
        given, learned_noise(evidence->suite, evidence->series, forecast, summary), assumed, share);
    struct difference runner = { 0 };
    struct change_details details = { .noise = sqrt(own.run_variance), .assumed_share = share };

    if (summary->has_runner)
        runner = with_noise(given, evidence->suite->runner_noise, assumed_runner, share);
    details.parent_own = beyond_noise(forecast->parent_residual, own.run_variance);
    details.parent = parent_as_measured(evidence, runner.run_variance, share);
    own.run_variance += pow(given->run_error, 2);
    own.base_variance += pow(forecast->error, 2) + pow(given->rounding / 2, 2);

    struct difference whole = { .run_variance = own.run_variance + runner.run_variance,
                                .base_variance = own.base_variance + runner.base_variance };
    struct interval by_own = against_either(0, details.parent_own, given->rounding);
    struct interval by_measure = against_either(0, details.parent, given->rounding);
    double runner_change =
        summary->runner.of_others[stats_rank_in(&summary->runner, evidence->measured)];
    double total = forecast->residual + runner_change;

    own.size = against_either(forecast->residual, details.parent_own, given->rounding);
    whole.size = (struct interval){ total + fmin(by_own.low, by_measure.low),
                                    total + fmax(by_own.high, by_measure.high) };
    own.outlier_limit = fmax(outlier_limit(evidence->suite, &own, share), unseen);
    whole.outlier_limit = fmax(outlier_limit(evidence->suite, &whole, share), unseen);

    struct run_change run = {
        .measured = against_either(evidence->measured, details.parent, given->rounding),
        .slow_mode = evidence->series->slow_mode,
        .own = own,
        .whole = whole,
        .runner = runner_change,
        .is_runner_too_fast = runner_change < -UNUSUAL_DEVIATIONS * sqrt(runner.run_variance),
        .freedom = is_other_runner ? learned_freedom : freedom_at(share),
    };

    return (struct series_change){ run, details };
}

struct series_change *stats_changes(struct arena *arena, const struct suite_history *suite,
                                    const struct run_comparison *comparisons, size_t run)
{
    struct arena scratch = { 0 };
    struct series_change *changes = ARENA_ARRAY(arena, struct series_change, suite->count);
    double *work = ARENA_ARRAY(&scratch, double, suite->commit_starts[suite->commit_count]);
    struct run_summary summary = summarise(suite, comparisons, run);

    for (size_t i = 0; i < suite->count; i++) {
        const struct series_history *series = &suite->series[i];

        if (comparisons[i].level_jobs == 0)
            continue;

        struct evidence evidence = {
            .suite = suite,
            .series = series,
            .comparison = &comparisons[i],
            .summary = series->is_timed ? summary : (struct run_summary){ 0 },
            .measured = series->scores[run] - comparisons[i].level,
            .parent = stats_commit_score(suite, series->scores, series->parent, work) -
                      comparisons[i].level,
        };

        changes[i] = series->is_exact ? exact_change(evidence.measured, comparisons[i].rounding)
                                      : change_of(&evidence);
    }
    arena_release(&scratch);
    return changes;
}

static double further(double a, double b)
{
    return fabs(a) > fabs(b) || (fabs(a) == fabs(b) && a > b) ? a : b;
}

struct change_details stats_pool_details(const struct change_details *runs, size_t count)
{
    struct change_details pooled = runs[0];

    for (size_t i = 1; i < count; i++) {
        pooled.parent = further(pooled.parent, runs[i].parent);
        pooled.parent_own = further(pooled.parent_own, runs[i].parent_own);
        pooled.noise = fmax(pooled.noise, runs[i].noise);
        pooled.assumed_share = fmax(pooled.assumed_share, runs[i].assumed_share);
    }
    return pooled;
}

struct estimate stats_estimate_pairs(const struct difference *pairs, size_t count, double assumed)
{
    struct arena scratch = { 0 };
    struct run_change *runs = ARENA_ARRAY(&scratch, struct run_change, count);
    double *sizes = ARENA_ARRAY(&scratch, double, count);
    double share = assumed_share((double)count - 1);

    for (size_t i = 0; i < count; i++)
        sizes[i] = pairs[i].size.low;

    double variance = blend(count > 1 ? stats_stddev(sizes, count) : 0, assumed, share);

    for (size_t i = 0; i < count; i++) {
        struct difference pair = pairs[i];

        pair.run_variance += variance;
        runs[i] = stats_plain_change(pair, freedom_at(share));
    }

    struct estimate estimate = stats_estimate(runs, count, 1);

    arena_release(&scratch);
    return estimate;
}
