/* Rows to arrays, arrays to one estimate for each series, and that to a finding. */
#include "gate/judge.h"

#include <float.h>
#include <math.h>

#include "gate/judge/reason.h"

/* Lets a change of exactly the smallest size count, whichever way its logarithm was rounded. */
#define ROUNDING_ERROR 1e-12

/* The least change of score from the base that the policy counts, for the worse (1) or better. */
static double least_change(const struct assessment *of, double direction)
{
    const struct scale *scale = &of->medians->scale;
    double ratio = of->series->smallest_ratio;
    double absolute = of->series->smallest_absolute;
    double reached = of->base + scale->sign * direction * absolute;

    if (scale->unit > 0)
        return fmax((ratio - 1) * fabs(of->base), absolute) / scale->unit;
    return reached > 0 ? fmax(log(ratio), fabs(log(reached / of->base))) : INFINITY;
}

static double doubling(const struct assessment *of)
{
    const struct scale *scale = &of->medians->scale;

    if (scale->unit == 0)
        return log(DOUBLING);
    return of->base > 0 ? fabs(pow(DOUBLING, scale->sign) - 1) * of->base / scale->unit : INFINITY;
}

static double change_from(const struct medians *medians, double base)
{
    return scale_score(&medians->scale, medians->head) - scale_score(&medians->scale, base);
}

/* A slowdown of the parent commit that the head shares, or else a recent step. */
static double inherited_slowdown(const struct assessment *of, double recent_step)
{
    const struct change_details *details = &of->details;
    double parent = details->parent > 0 ? details->parent : details->parent_own;
    bool is_shared =
        parent > of->estimate.margin && change_from(of->medians, of->medians->level) > parent / 2;
    double slowdown = is_shared ? parent : recent_step;

    return of->shown < SHOWN_UNDECIDED && of->shown != SHOWN_BETTER &&
                   slowdown > fmax(of->estimate.margin, least_change(of, 1))
               ? slowdown
               : 0;
}

static void assess(struct assessment *of, const struct series_history *learned)
{
    const struct medians *medians = of->medians;
    bool is_nearer_parent =
        fabs(change_from(medians, medians->parent)) < fabs(change_from(medians, medians->level));

    of->base = of->details.parent != 0 && is_nearer_parent ? medians->parent : medians->level;
    of->is_exact = learned->is_exact;
    of->assumed = of->details.assumed_share >= 0.5 ? of->details.noise : NAN;

    struct thresholds least = { -fmax(least_change(of, -1) - ROUNDING_ERROR, ROUNDING_ERROR),
                                fmax(least_change(of, 1) - ROUNDING_ERROR, ROUNDING_ERROR),
                                doubling(of) };

    of->shown = shown_by(&of->estimate, least);
    of->inherited = inherited_slowdown(of, learned->recent_step);
}

static double finite_or_nan(double number)
{
    return isfinite(number) ? number : NAN;
}

/* A change of score as a share of the base. */
static double as_share(const struct assessment *of, double change)
{
    const struct scale *scale = &of->medians->scale;

    return finite_or_nan(scale->unit > 0 ? change * scale->unit / fabs(of->base) : change);
}

static void set_smallest_detectable(const struct assessment *of, struct finding *finding)
{
    /* What a slower candidate for the baseline, or the clock, takes off a change. */
    double discount = change_from(of->medians, of->base) - of->estimate.measured.low;
    double parent_own = of->base == of->medians->level ? of->details.parent_own : 0;
    double by_noise =
        fmin(of->estimate.margin + fmax(discount, parent_own), doubling(of) + discount);
    double needed = fmax(by_noise, least_change(of, 1) + discount);

    finding->smallest_detectable =
        of->medians->scale.unit > 0 ? as_share(of, needed) : finite_or_nan(expm1(needed));
    finding->is_limited_by_noise = by_noise > least_change(of, 1);
}

static void set_ratio(const struct assessment *of, struct finding *finding)
{
    const struct scale *scale = &of->medians->scale;
    double low = scale_move(scale, of->base, of->estimate.interval.low) / of->base;
    double high = scale_move(scale, of->base, of->estimate.interval.high) / of->base;
    double ratio = finding->head / of->base;

    finding->ratio = ratio;
    finding->ratio_sd =
        finite_or_nan(as_share(of, of->estimate.error) * (scale->unit > 0 ? 1 : ratio));
    /* The interval holds the ratio already, but for the rounding of logarithms. */
    finding->ci_low = fmax(fmin(fmin(low, high), ratio), -DBL_MAX);
    finding->ci_high = fmin(fmax(fmax(low, high), ratio), DBL_MAX);
    if (of->series->follows_runner && ratio >= 0)
        finding->ci_low = fmax(finding->ci_low, 0);
    if (of->estimate.interval.low == of->estimate.interval.high)
        finding->ci_low = finding->ci_high = ratio;
}

static const char *method_of(const struct assessment *of)
{
    if (of->is_exact)
        return "exact";
    if (!isnan(of->assumed))
        return of->medians->has_samples ? "bootstrap" : "assumed-noise";
    return of->estimate.is_whole ? "whole-suite" : "history";
}

static struct finding finding_of(struct arena *arena, const struct assessment *of)
{
    struct finding finding = finding_without_numbers(STATUS_NEW, reason_for(arena, of));

    finding.base = of->base;
    finding.head = of->medians->head;
    finding.base_runs = of->medians->base_runs;
    finding.head_runs = of->medians->head_runs;
    finding.p_value = of->estimate.p_value;
    finding.noise = as_share(of, of->details.noise);
    set_smallest_detectable(of, &finding);
    finding.noise_assumed = !isnan(of->assumed);
    finding.is_inherited = of->inherited > 0;
    finding.method = method_of(of);
    if (of->base > 0 && isfinite(finding.head / of->base)) {
        set_ratio(of, &finding);
    } else if (of->base == finding.head) {
        finding.ratio = finding.ci_low = finding.ci_high = 1;
        finding.ratio_sd = 0;
    }
    return finding;
}

/* A suite as far as the statistics take it. */
struct analysis {
    const struct suite *suite;
    struct suite_history history;
    struct medians *medians; /* for each series */
    struct head_run *heads;
};

/* A series' rows are read twice, so that only its scores are held for the whole suite. */
static struct analysis analyse(struct arena *arena, const struct suite *suite)
{
    struct layout layout = layout_of(arena, suite);
    struct analysis out = {
        .suite = suite,
        .history = { .series = ARENA_ARRAY(arena, struct series_history, suite->count),
                     .count = suite->count,
                     .commit_starts = layout.commit_starts,
                     .commit_count = layout.commit_count,
                     .jobs = layout.jobs },
        .medians = ARENA_ARRAY(arena, struct medians, suite->count),
        .heads = ARENA_ARRAY(arena, struct head_run, suite->head_count),
    };
    struct arena scratch = { 0 };

    for (size_t i = 0; i < suite->count; i++, arena_release(&scratch)) {
        struct scores scores = scores_read(&scratch, &layout, &suite->series[i]);

        out.history.series[i] = scores_for_history(arena, &scores);
    }
    stats_history(arena, &out.history);
    for (size_t run = 0; run < suite->head_count; run++) {
        out.heads[run].likenesses = stats_likenesses(arena, &out.history, layout.run_count + run);
        out.heads[run].comparisons = ARENA_ARRAY(arena, struct run_comparison, suite->count);
    }
    for (size_t i = 0; i < suite->count; i++, arena_release(&scratch)) {
        struct scores scores = scores_read(&scratch, &layout, &suite->series[i]);

        out.medians[i] = scores_medians(&scores, &out.history.series[i]);
        if (out.medians[i].base_runs > 0)
            scores_compare(&scores, &out.history, i, out.medians[i].level, out.heads);
    }
    for (size_t run = 0; run < suite->head_count; run++)
        out.heads[run].changes =
            stats_changes(arena, &out.history, out.heads[run].comparisons, layout.run_count + run);
    return out;
}

static struct finding judge_series(struct arena *arena, const struct analysis *analysis,
                                   size_t index)
{
    const struct suite *suite = analysis->suite;
    const struct suite_series *series = &suite->series[index];
    struct assessment assessment = { .series = series, .medians = &analysis->medians[index] };

    if (assessment.medians->base_runs == 0) {
        struct finding finding = finding_without_numbers(STATUS_NEW, "no baseline run has it");

        finding.head = assessment.medians->head;
        finding.head_runs = assessment.medians->head_runs;
        return decide(arena, finding, SHOWN_NO_BASELINE, series->better, series->limits);
    }

    struct arena scratch = { 0 };
    struct run_change *runs = ARENA_ARRAY(&scratch, struct run_change, suite->head_count);
    struct change_details *details =
        ARENA_ARRAY(&scratch, struct change_details, suite->head_count);
    size_t count = 0;

    for (size_t run = 0; run < suite->head_count; run++) {
        runs[count] = analysis->heads[run].changes[index].run;
        details[count] = analysis->heads[run].changes[index].details;
        count += series->head[run] != NULL;
    }
    assessment.estimate = stats_estimate(runs, count, suite->family_size);
    assessment.details = stats_pool_details(details, count);
    arena_release(&scratch);
    assess(&assessment, &analysis->history.series[index]);
    return decide(arena, finding_of(arena, &assessment), assessment.shown, series->better,
                  series->limits);
}

struct finding *judge_suite(struct arena *arena, const struct suite *suite)
{
    struct arena scratch = { 0 };
    struct analysis analysis = analyse(&scratch, suite);
    struct finding *findings = ARENA_ARRAY(arena, struct finding, suite->count);

    for (size_t i = 0; i < suite->count; i++)
        findings[i] = judge_series(arena, &analysis, i);
    arena_release(&scratch);
    return findings;
}
