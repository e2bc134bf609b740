#include "gate/judge/reason.h"

#include <math.h>

#include "base/number.h"

/* Beyond this many times, two values are given in place of their ratio. */
#define LARGEST_RATIO 1e6

static const char *percent(struct arena *arena, double share)
{
    return arena_printf(arena, share < 0.0995 ? "%.2g%%" : "%.0f%%", 100 * share);
}

/* For a factor of at least 1: "40%" or "2.5 times". */
static const char *how_many_times(struct arena *arena, double times)
{
    return times < 1.95 ? percent(arena, times - 1) : arena_printf(arena, "%.1f times", times);
}

static const char *amount(struct arena *arena, const struct assessment *of, double value)
{
    return number_with_unit(arena, value, of->medians->unit);
}

/* A positive change of score, as a percentage or, on a linear scale, in the series' unit. */
static const char *size_of(struct arena *arena, const struct assessment *of, double change)
{
    if (of->medians->scale.unit > 0)
        return amount(arena, of, change * of->medians->scale.unit);
    return percent(arena, expm1(fmin(change, log(LARGEST_RATIO))));
}

static const char *compared_with(struct arena *arena, const struct assessment *of)
{
    if (of->base != of->medians->level)
        return "the parent commit";
    if (of->medians->level_runs == 1 || of->is_exact)
        return "the baseline";
    return arena_printf(arena, "the last %zu runs", of->medians->level_runs);
}

static const char *change_in_words(struct arena *arena, const struct assessment *of)
{
    double base = of->base;
    double head = of->medians->head;
    double times = fmax(head / base, base / head);
    const char *word = head > base ? "higher" : "lower";

    if (head == base)
        return arena_printf(arena, "the same as %s", compared_with(arena, of));
    if (base <= 0 || head <= 0 || times > LARGEST_RATIO)
        return arena_printf(arena, "%s from %s to %s", head > base ? "up" : "down",
                            amount(arena, of, base), amount(arena, of, head));
    if (of->series->follows_runner)
        word = (head > base) == (of->medians->scale.sign > 0) ? "slower" : "faster";
    else if (head < base)
        times = 2 - head / base;
    return arena_printf(arena, "%s %s than %s", how_many_times(arena, times), word,
                        compared_with(arena, of));
}

static const char *runner_in_words(struct arena *arena, const struct assessment *of)
{
    const struct estimate *estimate = &of->estimate;

    /* The runner's change is from the level, and a small one is not worth a clause. */
    if (of->base != of->medians->level || fabs(estimate->runner) < fmax(estimate->error, 0.02))
        return "";
    return arena_printf(arena,
                        estimate->is_whole ? ", and the whole suite was %s %s"
                                           : ", while the whole runner was %s %s",
                        how_many_times(arena, exp(fabs(estimate->runner))),
                        estimate->runner > 0 ? "slower" : "faster");
}

static const char *noise_in_words(struct arena *arena, const struct assessment *of)
{
    const struct scale *scale = &of->medians->scale;
    double rounding = scale_rounding(scale, of->base, of->medians->head);
    const char *size = size_of(arena, of, of->estimate.margin + rounding);
    double step = fmax(scale->base_resolution, scale->head_resolution);
    /* Most printed figures have digits to spare. */
    bool is_coarse = rounding > fmax(of->estimate.margin / 10, 0.005);

    if (of->is_exact && !is_coarse)
        return "the metric is exact";
    if (is_coarse)
        return arena_printf(arena, "%srounding to %s can reach %s",
                            of->is_exact ? "" : "noise and ", amount(arena, of, step), size);
    return arena_printf(arena, "noise alone can reach %s", size);
}

static const char *why_unchanged(struct arena *arena, const struct assessment *of,
                                 const char *noise)
{
    const struct estimate *estimate = &of->estimate;
    const struct medians *medians = of->medians;
    double change =
        scale_score(&medians->scale, medians->head) - scale_score(&medians->scale, of->base);

    if (estimate->interval.low > 0 || estimate->interval.high < 0)
        return arena_printf(arena, "a change counts from %s",
                            fabs(medians->head - of->base) < of->series->smallest_absolute
                                ? amount(arena, of, of->series->smallest_absolute)
                                : percent(arena, of->series->smallest_ratio - 1));
    if (fabs(change) <= estimate->margin)
        return noise;
    if (of->details.parent != 0)
        return arena_printf(arena, "the parent commit was at %s and the runs before it at %s",
                            amount(arena, of, medians->parent), amount(arena, of, medians->level));
    if (fabs(estimate->own.low) > estimate->margin && fabs(estimate->own.high) > estimate->margin &&
        estimate->runs > 1)
        return arena_printf(arena, "%s, and the %zu runs do not agree on more", noise,
                            estimate->runs);
    if (fabs(change - estimate->runner) > estimate->margin && medians->base_runs > 1)
        return arena_printf(arena, "%s from the most similar runs, which were as %s", noise,
                            change > 0 ? "bad" : "good");
    return noise;
}

static const char *why(struct arena *arena, const struct assessment *of)
{
    const struct estimate *estimate = &of->estimate;
    const char *noise = noise_in_words(arena, of);

    if (of->shown == SHOWN_NO_CHANGE)
        return why_unchanged(arena, of, noise);
    if (of->shown != SHOWN_UNDECIDED)
        return estimate->runs > 1 && !of->is_exact
                   ? arena_printf(arena, "%s over %zu runs", noise, estimate->runs)
                   : noise;
    if (estimate->interval.low > 0)
        return arena_printf(arena, "%s, but one run can be an outlier, so a second must agree",
                            noise);
    if (estimate->is_extreme && estimate->runs > 1)
        return arena_printf(arena, "the %zu runs disagree too much, so another must decide",
                            estimate->runs);
    return arena_printf(arena, "%s, but %s", noise,
                        estimate->is_extreme ? "another run must decide"
                                             : "a doubling never passes as noise");
}

const char *reason_for(struct arena *arena, const struct assessment *assessment)
{
    struct arena scratch = { 0 };
    const char *assumption = isnan(assessment->assumed)
                                 ? ""
                                 : arena_printf(&scratch, " (assuming %s between runs)",
                                                percent(&scratch, assessment->assumed));
    const char *inherited = assessment->inherited > 0
                                ? arena_printf(&scratch, "; the base itself got %s worse",
                                               size_of(&scratch, assessment, assessment->inherited))
                                : "";
    const char *reason = arena_printf(arena, "%s%s; %s%s%s", change_in_words(&scratch, assessment),
                                      runner_in_words(&scratch, assessment),
                                      why(&scratch, assessment), assumption, inherited);

    arena_release(&scratch);
    return reason;
}
