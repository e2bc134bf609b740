#include "stats/forecast.h"

#include <math.h>
#include <stdint.h>

/* A past run's weight falls by a factor of e for each unit of distance. These are its parts. */
static const double per_mismatch = 5; /* for each median move by which the other series differ */
static const double per_log_age = 0.35;

/* Predictions this many median moves from the forecast count half. */
static const double fading_from = 5;

enum { REWEIGHTINGS = 4 };

/* Mismatches are summed as integers, so that the order of the series cannot change the sum. */
#define MISMATCH_UNIT 0x1p-24

/* A past run beside the run under test. */
struct likeness {
    struct runner_change runner;
    size_t timed; /* series of the run under test */
    int64_t mismatches[RANK_COUNT];
    double age_distance;
};

/* For each past run: the residual from its prediction, or NaN, and its weight. */
struct predictions {
    double *residuals;
    double *weights;
    size_t count;
};

static int64_t mismatch_of(const struct series_history *series, double residual)
{
    double moves = fabs(residual) / series->noise.median;

    return (int64_t)((moves < EXTREME_DEVIATIONS ? moves : EXTREME_DEVIATIONS) / MISMATCH_UNIT);
}

static struct likeness likeness_of(const struct suite_history *suite, size_t run, size_t past,
                                   double *changes, double *work)
{
    struct likeness likeness = { 0 };
    size_t shared = 0;

    for (size_t i = 0; i < suite->count; i++) {
        const struct series_history *series = &suite->series[i];

        changes[i] = series->is_timed ? series->scores[run] - series->scores[past] : NAN;
        if (!isnan(changes[i]))
            work[shared++] = changes[i];
        likeness.timed += series->is_timed && !isnan(series->scores[run]);
    }
    /* The run under test decides for all past runs, or their predictions would not be alike. */
    if (likeness.timed >= RUNNER_QUORUM)
        likeness.runner = stats_runner_change(work, shared);
    /* What a past run lacks counts against it, or a smaller suite's runs would seem nearest. */
    for (int rank = 0; rank < RANK_COUNT; rank++)
        likeness.mismatches[rank] =
            (int64_t)(UNUSUAL_DEVIATIONS * (double)(likeness.timed - shared) / MISMATCH_UNIT);
    for (size_t i = 0; i < suite->count; i++)
        for (int rank = 0; !isnan(changes[i]) && rank < RANK_COUNT; rank++)
            likeness.mismatches[rank] +=
                mismatch_of(&suite->series[i], changes[i] - likeness.runner.of_others[rank]);
    return likeness;
}

/* Leaves out the series itself, which must not choose the runs that would excuse it. */
static double distance_of(const struct likeness *likeness, const struct series_history *series,
                          enum rank rank, double residual)
{
    if (!series->is_timed || likeness->timed < 2)
        return likeness->age_distance;

    double others = (double)(likeness->timed - 1);
    double mismatch = (double)(likeness->mismatches[rank] - mismatch_of(series, residual)) *
                      MISMATCH_UNIT / others;

    /* A few series resemble each other by chance, so they count for less. */
    return likeness->age_distance + per_mismatch * mismatch / (1 + 1 / sqrt(others));
}

static void predict(const struct series_history *series, const struct likeness *likenesses,
                    size_t run, struct predictions *out)
{
    double nearest = INFINITY;

    for (size_t past = 0; past < out->count; past++) {
        double change = series->scores[run] - series->scores[past];
        enum rank rank = stats_rank_in(&likenesses[past].runner, change);
        double residual = change - (series->is_timed ? likenesses[past].runner.of_others[rank] : 0);

        out->residuals[past] = residual;
        out->weights[past] =
            isnan(residual) ? INFINITY : distance_of(&likenesses[past], series, rank, residual);
        if (out->weights[past] < nearest)
            nearest = out->weights[past];
    }
    for (size_t past = 0; past < out->count; past++)
        out->weights[past] = exp(nearest - out->weights[past]);
}

/* Predictions further than `width` from `centre` fade out. */
static double weight_around(const struct predictions *predictions, size_t i, double centre,
                            double width)
{
    double offset = (predictions->residuals[i] - centre) / width;

    return predictions->weights[i] > 0 ? predictions->weights[i] / (1 + offset * offset) : 0;
}

static double mean_around(const struct predictions *predictions, double centre, double width)
{
    double sum = 0;
    double total = 0;

    for (size_t i = 0; i < predictions->count; i++) {
        double weight = weight_around(predictions, i, centre, width);

        sum += weight > 0 ? weight * (predictions->residuals[i] - centre) : 0;
        total += weight;
    }
    return total > 0 ? centre + sum / total : centre;
}

static double mean_distance(const struct predictions *predictions, double centre, size_t end)
{
    double sum = 0;
    double total = 0;

    for (size_t i = 0; i < end; i++) {
        if (predictions->weights[i] > 0)
            sum += predictions->weights[i] * fabs(predictions->residuals[i] - centre);
        total += predictions->weights[i];
    }
    return total > 0 ? sum / total : 0;
}

/* A resample has as many runs as the weights are worth, and no more than a level has. */
static double bootstrap_error(struct predictions *predictions, double centre, double width,
                              struct sampled_run *past)
{
    double total = 0;
    double squares = 0;

    for (size_t i = 0; i < predictions->count; i++) {
        past[i].score = -predictions->residuals[i];
        predictions->weights[i] = weight_around(predictions, i, centre, width);
        total += predictions->weights[i];
        squares += predictions->weights[i] * predictions->weights[i];
    }

    size_t draws = (size_t)fmin(round(total * total / squares), LEVEL_RUNS);

    return stats_bootstrap_error(
        past, predictions->count,
        (struct resampling){ predictions->weights, draws, BOOTSTRAP_RESAMPLES });
}

const struct likeness *stats_likenesses(struct arena *arena, const struct suite_history *suite,
                                        size_t run)
{
    struct arena scratch = { 0 };
    struct likeness *likenesses =
        ARENA_ARRAY(arena, struct likeness, suite->commit_starts[suite->commit_count]);
    double *changes = ARENA_ARRAY(&scratch, double, suite->count);
    double *work = ARENA_ARRAY(&scratch, double, suite->count);

    for (size_t commit = 0, past = 0; commit < suite->commit_count; commit++) {
        for (; past < suite->commit_starts[commit + 1]; past++) {
            likenesses[past] = likeness_of(suite, run, past, changes, work);
            likenesses[past].age_distance =
                per_log_age * log((double)(suite->commit_count - commit));
        }
    }
    arena_release(&scratch);
    return likenesses;
}

struct forecast stats_forecast(const struct suite_history *suite,
                               const struct series_history *series,
                               const struct likeness *likenesses, size_t run,
                               struct sampled_run *past)
{
    struct arena scratch = { 0 };
    size_t runs = suite->commit_starts[suite->commit_count];
    double *work = ARENA_ARRAY(&scratch, double, runs);
    struct predictions predictions = { ARENA_ARRAY(&scratch, double, runs),
                                       ARENA_ARRAY(&scratch, double, runs), runs };

    predict(series, likenesses, run, &predictions);

    double width = fading_from * series->noise.median;
    double residual = mean_around(&predictions, 0, INFINITY);

    for (int pass = 0; pass < REWEIGHTINGS; pass++)
        residual = mean_around(&predictions, residual, width);

    double parent =
        residual - stats_commit_score(suite, predictions.residuals, series->parent, work);
    /* A parent that is far off is a second candidate for the baseline, and not noise as well. */
    bool is_parent_apart = fabs(parent) > EXTREME_DEVIATIONS * series->noise.median;
    struct forecast forecast = {
        .residual = residual,
        .parent_residual = parent,
        .disagreement = mean_distance(
            &predictions, residual, is_parent_apart ? suite->commit_starts[series->parent] : runs),
    };

    forecast.error = bootstrap_error(&predictions, residual, width, past);
    arena_release(&scratch);
    return forecast;
}
