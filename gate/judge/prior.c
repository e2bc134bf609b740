#include "gate/judge/prior.h"

#include <math.h>

#include "stats/bootstrap.h"
#include "stats/student.h"

/* After this many moves the assumed and the learned noise count equally. */
static const double even_at_moves = 4;
/* With a smaller share than this, the history has already seen whatever the samples could add. */
static const double short_from_share = 0.1;
/* Taken for a row that gives a deviation but no count. */
static const double likely_sample_count = 10;
static const double welch_level = 0.005;

enum {
    WELCH_RUNS = 3,
    FEW_SAMPLES = 20,
    RESAMPLES = 400 /* a deviation, unlike an interval's ends, is known to 4% from these */
};

static double assumed_share(double moves)
{
    return 1 / (1 + pow(moves / even_at_moves, 2));
}

static const struct row *parent_row(const struct suite *suite, const struct track *track)
{
    size_t run = suite->past_count - 1;

    while (!track->series->past[run])
        run--;
    return track->series->past[run];
}

static struct sampled_run samples_of(const struct row *row)
{
    return (struct sampled_run){ row->samples.values, row->samples.count, row->samples.launch_sizes,
                                 row->samples.launch_count };
}

/* The standard error of the mean logarithm; infinite unless the samples are few and independent. */
static double error_of_few(const struct samples *samples)
{
    double logs[FEW_SAMPLES];

    if (samples->count > FEW_SAMPLES ||
        (samples->launch_count > 1 && samples->launch_count < samples->count))
        return INFINITY;
    for (size_t i = 0; i < samples->count; i++) {
        if (samples->values[i] <= 0)
            return INFINITY;
        logs[i] = log(samples->values[i]);
    }
    return stats_stddev(logs, samples->count) / sqrt((double)samples->count);
}

/* The relative deviation of two rows' ratio that comes from their samples; NaN without them. */
static double bootstrap_error(const struct row *base, const struct row *head)
{
    if (base->samples.count < 2 || head->samples.count < 2)
        return NAN;
    struct sampled_run runs[] = { samples_of(base), samples_of(head) };
    struct ratio_estimate estimate = stats_bootstrap_ratio(
        (struct sampled_side){ &runs[0], 1 }, (struct sampled_side){ &runs[1], 1 },
        (struct resampling){ .resamples = RESAMPLES, .seed = 1, .confidence = 0.95 });

    if (!(estimate.ratio > 0) || isnan(estimate.sd))
        return NAN;
    /* The median of a few samples jumps from one to the next, which overstates its error. */
    return fmin(estimate.sd / estimate.ratio,
                hypot(error_of_few(&base->samples), error_of_few(&head->samples)));
}

static double standard_error(const struct track *track, const struct row *row)
{
    double spread = track->linear_unit > 0 ? row->stddev / track->linear_unit : row_spread(row);

    return spread > 0 ? spread / sqrt(row->n > 0 ? (double)row->n : likely_sample_count) : 0;
}

static struct moments moments_of(const struct track *track, const struct row **rows, size_t count)
{
    struct arena scratch = { 0 };
    double *scores = ARENA_ARRAY(&scratch, double, count);
    size_t known = 0;

    for (size_t i = 0; i < count; i++)
        if (rows[i])
            scores[known++] = track_score(track, rows[i]->value);
    struct moments moments = stats_moments(scores, known);

    arena_release(&scratch);
    return moments;
}

static double welch_margin(const struct suite *suite, const struct track *track)
{
    if (track->runs < WELCH_RUNS || track->head_runs < WELCH_RUNS)
        return INFINITY;
    struct welch test = stats_welch(moments_of(track, track->series->past, suite->past_count),
                                    moments_of(track, track->series->head, suite->head_count),
                                    1 - 2 * stats_level_per_test(welch_level, suite->family_size));

    return test.standard_error > 0 ? test.interval.high - test.difference : INFINITY;
}

struct prior prior_of(const struct suite *suite, const struct track *track,
                      const struct history *history)
{
    struct prior prior = { .share = assumed_share(history->moves),
                           .welch_margin = welch_margin(suite, track) };
    double unshown = assumed_share((double)(track->runs - track->commits));
    double within = 0;

    prior.run_noise = fmax(track->repeat_noise, hypot(sqrt(unshown) * suite->assumed_noise,
                                                      sqrt(1 - unshown) * track->repeat_noise));
    prior.is_assumed = prior.share * unshown >= 0.5;
    prior.is_short = prior.share > short_from_share;
    if (prior.is_short) {
        const struct row *parent = parent_row(suite, track);

        within = track->linear_unit > 0 ? NAN : bootstrap_error(parent, track->newest);
        prior.bootstrapped = !isnan(within);
        if (!prior.bootstrapped)
            within = hypot(standard_error(track, parent), standard_error(track, track->newest));
    }
    prior.deviation = hypot(prior.run_noise * sqrt(1 + 1 / (double)history->level_commits), within);
    return prior;
}
