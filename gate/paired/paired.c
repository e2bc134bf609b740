#include "gate/paired/paired.h"

#include <math.h>

#include "gate/judge/decision.h"
#include "gate/judge/scale.h"
#include "stats/paired.h"
#include "stats/student.h"

/* The chance of a false alarm that the series share at the first look that can raise one. */
static const double level = 0.01;
/* Each side of a series' 95% interval. */
static const double interval_tail = 0.025;
/* Two builds differ a little for good, by layout alone: this share of the smallest change. */
static const double layout_share = 0.25;
/* At the limit, a series passes unless its interval allows it to be this many times worse. */
static const double widest_pass = 1.25;

/* One series, in logarithms that are positive where the head did worse. */
struct paired_series {
    const struct suite_series *given;
    struct paired_estimate estimate;
    size_t worse_rounds;
    size_t better_rounds;
    double smallest; /* the smallest worsening that counts */
    double tests;    /* how many tests, over series and looks, the level is divided among */
};

static double sign_of(const struct suite_series *series)
{
    return series->better == BETTER_HIGHER ? -1 : 1;
}

/* A value that is not positive has no logarithm; only the side that it falls on counts. */
static double log_ratio(double base, double head)
{
    if (base > 0 && head > 0)
        return log(head / base);
    return (head > base) - (head < base);
}

/* Rounding is the same in every round, so no number of them averages it out. */
static double smallest_worsening(const struct suite_series *series, double base_resolution,
                                 double head_resolution)
{
    double base = series->past[0]->value;
    double head = series->head[0]->value;
    struct scale scale = { .sign = sign_of(series),
                           .unit = base > 0 && head > 0 ? 0 : 1,
                           .base_resolution = base_resolution,
                           .head_resolution = head_resolution };
    double rounding = scale_rounding(&scale, base, head);

    if (scale.unit == 0)
        return rounding +
               fmax(log(series->smallest_ratio), log1p(series->smallest_absolute / base));

    bool is_too_small = fabs(head - base) - rounding < series->smallest_absolute ||
                        (rounding > 0 && fabs(head - base) <= rounding);

    return is_too_small ? INFINITY : log(series->smallest_ratio);
}

static struct paired_series pair_rounds(const struct suite_series *given,
                                        const struct paired_look *look, size_t family_size)
{
    const struct rounds_series *base = rounds_find(look->base, given->past[0]);
    const struct rounds_series *head = rounds_find(look->head, given->head[0]);
    struct paired_series series = { .given = given,
                                    .estimate.variance = NAN,
                                    .smallest = smallest_worsening(given, base->resolution,
                                                                   head->resolution) };
    struct arena scratch = { 0 };
    struct paired_difference *differences = NULL;
    size_t count = 0;

    for (size_t i = 0; i < head->count; i++) {
        if (!rounds_series_has(base, i) || !rounds_series_has(head, i))
            continue;

        double value = sign_of(given) * log_ratio(base->rounds[i].value, head->rounds[i].value);

        *ARENA_PUSH(&scratch, differences, count) =
            (struct paired_difference){ value,
                                        base->rounds[i].variance + head->rounds[i].variance };
        series.worse_rounds += value > 0;
        series.better_rounds += value < 0;
    }
    if (count)
        series.estimate = stats_paired_estimate(&scratch, differences, count);
    /* Later looks get less of the level. They need little, as the error shrinks under the margin.
     */
    series.tests =
        (double)(family_size * look->sharing) * fmax(1, (double)count / PAIRED_ROUNDS_TO_FLAG);
    arena_release(&scratch);
    return series;
}

/* How far chance moves the centre to one side with that probability; unbounded for one round. */
static double reach(const struct paired_series *series, double tail)
{
    if (series->estimate.count < 2)
        return INFINITY;
    return stats_paired_error(&series->estimate) * stats_t_critical(tail, series->estimate.freedom);
}

/* The estimate from which a change is reported. */
static double threshold_of(const struct paired_series *series)
{
    return fmax(series->smallest,
                layout_share * series->smallest + reach(series, level / series->tests));
}

static enum shown shown_by_rounds(const struct paired_series *series, bool is_last)
{
    size_t rounds = series->estimate.count;
    double centre = series->estimate.centre;
    double at_most = centre + reach(series, interval_tail);
    bool counts = fabs(centre) >= series->smallest && centre != 0;
    bool may_flag = rounds >= (is_last || !series->given->follows_runner ? PAIRED_ROUNDS_TO_DECIDE
                                                                         : PAIRED_ROUNDS_TO_FLAG);

    if (counts && may_flag && fabs(centre) >= threshold_of(series))
        return centre > 0 ? SHOWN_WORSE : SHOWN_BETTER;
    if (counts && centre > 0)
        return SHOWN_UNDECIDED;
    if (is_last)
        return at_most <= fmax(series->smallest, log(widest_pass)) ? SHOWN_NO_CHANGE
                                                                   : SHOWN_UNDECIDED;
    if (rounds < PAIRED_ROUNDS_TO_DECIDE || (counts && !may_flag))
        return SHOWN_UNDECIDED;
    return at_most <= series->smallest ? SHOWN_NO_CHANGE : SHOWN_UNDECIDED;
}

static const char *reason_of(struct arena *arena, const struct paired_series *series,
                             enum shown shown)
{
    size_t rounds = series->estimate.count;
    double at_most = series->estimate.centre + reach(series, interval_tail);

    if (shown == SHOWN_WORSE)
        return arena_printf(arena, "worse in %zu of %zu rounds", series->worse_rounds, rounds);
    if (shown == SHOWN_BETTER)
        return arena_printf(arena, "better in %zu of %zu rounds", series->better_rounds, rounds);
    if (shown == SHOWN_UNDECIDED)
        return arena_printf(arena, "undecided: worse in %zu of %zu round%s", series->worse_rounds,
                            rounds, text_plural(rounds));
    if (series->worse_rounds + series->better_rounds == 0)
        return arena_printf(arena, "the same in all %zu rounds", rounds);
    if (at_most > series->smallest)
        return arena_printf(arena, "%zu rounds show no slowdown, and rule out one of over %.0f%%",
                            rounds, ceil(100 * expm1(at_most)));
    return arena_printf(arena, "%zu rounds rule out a change for the worse that would count",
                        rounds);
}

static double finite_or_nan(double value)
{
    return isfinite(value) ? value : NAN;
}

static double p_value_of(const struct paired_series *series)
{
    const struct paired_estimate *estimate = &series->estimate;
    double t = estimate->centre == 0 ? 0 : fabs(estimate->centre) / stats_paired_error(estimate);

    return estimate->count < 2 ? 1
                               : fmin(1, 2 * stats_t_tail(t, estimate->freedom) * series->tests);
}

static void describe(struct arena *arena, const struct paired_series *series, enum shown shown,
                     struct finding *finding)
{
    double centre = sign_of(series->given) * series->estimate.centre;
    double half_width = finite_or_nan(reach(series, interval_tail));

    finding->reason = reason_of(arena, series, shown);
    finding->p_value = p_value_of(series);
    if (finding->base <= 0 || finding->head <= 0 || series->estimate.count == 0)
        return;
    finding->ratio = exp(centre);
    finding->ratio_sd = finding->ratio * stats_paired_error(&series->estimate);
    finding->ci_low = exp(centre - half_width);
    finding->ci_high = finite_or_nan(exp(centre + half_width));
    finding->noise = sqrt(series->estimate.variance / 2);
    finding->smallest_detectable = finite_or_nan(expm1(threshold_of(series)));
    finding->is_limited_by_noise = threshold_of(series) > series->smallest;
}

static struct finding finding_of(struct arena *arena, const struct paired_series *series,
                                 bool is_last)
{
    enum shown shown = shown_by_rounds(series, is_last);
    struct finding finding = finding_without_numbers(STATUS_NEW, "");

    finding.method = "paired-sequential";
    finding.base = series->given->past[0]->value;
    finding.head = series->given->head[0]->value;
    finding.base_runs = finding.head_runs = series->estimate.count;
    if (is_last)
        describe(arena, series, shown, &finding);
    return decide(arena, finding, shown, series->given->better, series->given->limits);
}

static struct finding finding_of_new(struct arena *arena, const struct suite_series *series)
{
    struct finding finding = finding_without_numbers(STATUS_NEW, "");

    finding.head = series->head[0]->value;
    finding.head_runs = series->head[0]->samples.count;
    return decide(arena, finding, SHOWN_NO_BASELINE, series->better, series->limits);
}

struct finding *judge_paired(struct arena *arena, const struct suite *suite, void *paired_look)
{
    const struct paired_look *look = paired_look;
    struct finding *findings = ARENA_ARRAY(arena, struct finding, suite->count);
    struct arena scratch = { 0 };
    struct paired_series *all = ARENA_ARRAY(&scratch, struct paired_series, suite->count);
    struct paired_estimate **times = NULL;
    size_t time_count = 0;

    for (size_t i = 0; i < suite->count; i++) {
        if (!suite->past_count || !suite->series[i].past[0])
            continue;
        all[i] = pair_rounds(&suite->series[i], look, suite->family_size);
        /* Times share the machine's noise. A count or a size has only its own. */
        if (suite->series[i].follows_runner)
            *ARENA_PUSH(&scratch, times, time_count) = &all[i].estimate;
    }
    stats_paired_moderate(times, time_count);
    for (size_t i = 0; i < suite->count; i++)
        findings[i] = all[i].given ? finding_of(arena, &all[i], look->is_last)
                                   : finding_of_new(arena, &suite->series[i]);
    arena_release(&scratch);
    return findings;
}
