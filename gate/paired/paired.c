#include "gate/paired/paired.h"

#include <math.h>

#include "gate/verdict.h"
#include "stats/sequential.h"

/* The chance, over all series and all looks, of calling equal code regressed is below this. */
#define LEVEL 0.01

struct contest {
    struct differences worsening; /* for each round; positive where the head did worse */
    double sign;
    double centre;
    double smallest; /* the smallest worsening that counts */
    double level;
    bool is_exact; /* every round gave the same difference */
};

/* A value that is not positive has no logarithm; only the side that it falls on counts. */
static double log_ratio(double base, double head)
{
    if (base > 0 && head > 0)
        return log(head) - log(base);
    return (head > base) - (head < base);
}

static struct contest contest_of(struct arena *scratch, const struct suite_series *series,
                                 size_t family_size)
{
    const struct row *base = series->past[0];
    const struct row *head = series->head[0];
    size_t count =
        base->samples.count < head->samples.count ? base->samples.count : head->samples.count;
    double *values = ARENA_ARRAY(scratch, double, count);
    struct contest contest = {
        .worsening = { values, count },
        .sign = series->better == BETTER_HIGHER ? -1 : 1,
        .smallest = log(series->smallest_ratio),
        .level = LEVEL / (double)family_size,
        .is_exact = true,
    };

    for (size_t i = 0; i < count; i++) {
        values[i] = contest.sign * log_ratio(base->samples.values[i], head->samples.values[i]);
        contest.is_exact &= values[i] == values[0];
    }
    contest.centre = stats_select_median(arena_copy(scratch, values, count, sizeof *values), count);
    if (base->value > 0 && head->value > 0)
        contest.smallest = fmax(contest.smallest, log1p(series->smallest_absolute / base->value));
    else if (fabs(head->value - base->value) < series->smallest_absolute)
        contest.smallest = INFINITY;
    return contest;
}

/*
 * While rounds go on, a regression must be shown to be over half the smallest change. Otherwise a
 * small slowdown would fail at whichever look chance first lifted its estimate over the whole.
 */
static enum status status_of(const struct contest *contest, bool is_last)
{
    struct differences worsening = contest->worsening;
    double margin = is_last ? 0 : contest->smallest / 2;
    bool counts = fabs(contest->centre) >= contest->smallest && contest->centre != 0;
    /* Where any change counts, an exact metric can still be shown not to have changed. */
    double ceiling = contest->is_exact && !counts ? INFINITY : contest->smallest;

    if (counts && contest->centre > 0)
        return stats_shown_above(worsening, margin, contest->level) ? STATUS_REGRESSED
                                                                    : STATUS_SUSPECT;
    if (counts && stats_shown_below(worsening, 0, contest->level))
        return STATUS_IMPROVED;
    if (counts && !is_last)
        return STATUS_SUSPECT;
    return stats_shown_below(worsening, ceiling, contest->level) ? STATUS_UNCHANGED
                                                                 : STATUS_SUSPECT;
}

static const char *reason_of(struct arena *arena, const struct contest *contest, enum status status)
{
    size_t rounds = contest->worsening.count;
    size_t worse = 0;
    size_t better = 0;

    for (size_t i = 0; i < rounds; i++) {
        worse += contest->worsening.values[i] > 0;
        better += contest->worsening.values[i] < 0;
    }
    if (status == STATUS_REGRESSED)
        return arena_printf(arena, "worse in %zu of %zu rounds", worse, rounds);
    if (status == STATUS_IMPROVED)
        return arena_printf(arena, "better in %zu of %zu rounds", better, rounds);
    if (status == STATUS_SUSPECT)
        return arena_printf(arena, "undecided: worse in %zu of %zu round%s", worse, rounds,
                            text_plural(rounds));
    if (worse + better == 0)
        return arena_printf(arena, "the same in all %zu rounds", rounds);
    return arena_printf(arena, "%zu rounds rule out a change for the worse that would count",
                        rounds);
}

static double ratio_at(const struct contest *contest, double worsening)
{
    return isfinite(worsening) ? exp(contest->sign * worsening) : NAN;
}

static void estimate(struct arena *scratch, const struct contest *contest, struct finding *finding)
{
    /* For normal values: the quartiles' distance in deviations, and a median's extra error. */
    const double quartile_distance = 1.349;
    const double median_penalty = 1.253;
    size_t rounds = contest->worsening.count;
    const double *sorted = stats_sorted_copy(scratch, contest->worsening.values, rounds);
    double deviation =
        (stats_quantile(sorted, rounds, 0.75) - stats_quantile(sorted, rounds, 0.25)) /
        quartile_distance;
    struct interval interval = { contest->centre, contest->centre };

    if (!contest->is_exact || finding->status == STATUS_SUSPECT)
        interval = stats_anytime_interval(contest->worsening, contest->level);
    interval.low = fmin(interval.low, contest->centre);
    interval.high = fmax(interval.high, contest->centre);
    finding->ratio = ratio_at(contest, contest->centre);
    finding->ratio_sd = finding->ratio * median_penalty * deviation / sqrt((double)rounds);
    finding->ci_low = ratio_at(contest, contest->sign > 0 ? interval.low : interval.high);
    finding->ci_high = ratio_at(contest, contest->sign > 0 ? interval.high : interval.low);
    finding->noise = deviation / sqrt(2);
}

static struct finding judge_series(struct arena *arena, const struct suite_series *series,
                                   size_t family_size, bool is_last)
{
    struct arena scratch = { 0 };
    struct contest contest = contest_of(&scratch, series, family_size);
    struct finding finding = finding_without_numbers(status_of(&contest, is_last), "");

    finding.method = "paired-sequential";
    finding.base = series->past[0]->value;
    finding.head = series->head[0]->value;
    finding.base_runs = finding.head_runs = contest.worsening.count;
    if (is_last) {
        finding.reason = reason_of(arena, &contest, finding.status);
        finding.p_value = fmin(1, stats_anytime_p(contest.worsening) * (double)family_size);
        if (finding.base > 0 && finding.head > 0)
            estimate(&scratch, &contest, &finding);
    }
    arena_release(&scratch);
    return finding;
}

struct finding *judge_paired(struct arena *arena, const struct suite *suite, void *is_last)
{
    struct finding *findings = ARENA_ARRAY(arena, struct finding, suite->count);

    for (size_t i = 0; i < suite->count; i++) {
        const struct suite_series *series = &suite->series[i];

        if (suite->past_count && series->past[0]) {
            findings[i] = judge_series(arena, series, suite->family_size, *(bool *)is_last);
        } else {
            findings[i] = finding_without_numbers(STATUS_NEW, "");
            findings[i].head = series->head[0]->value;
            findings[i].head_runs = series->head[0]->samples.count;
        }
    }
    return findings;
}
