#include "gate/judge/decision.h"

#include <math.h>

#include "base/number.h"

/* A measurement may exceed the accepted ratio by twice its noise, up to this much. */
static const double largest_tolerance = 0.05;

struct finding finding_without_numbers(enum status status, const char *reason)
{
    return (struct finding){
        .status = status,
        .base = NAN,
        .head = NAN,
        .ratio = NAN,
        .ratio_sd = NAN,
        .ci_low = NAN,
        .ci_high = NAN,
        .p_value = NAN,
        .noise = NAN,
        .smallest_detectable = NAN,
        .method = "none",
        .reason = reason,
    };
}

enum shown shown_by(const struct estimate *estimate, struct thresholds least)
{
    bool counts = fmin(estimate->measured.low, estimate->own.low) >= least.worse;

    if (counts && estimate->interval.low > 0)
        return estimate->runs > 1 || estimate->is_extreme ? SHOWN_WORSE : SHOWN_UNDECIDED;
    if (counts && estimate->is_extreme)
        return SHOWN_UNDECIDED;
    if (estimate->measured.low >= fmax(fmax(least.worse, least.doubling), estimate->slow_mode))
        return SHOWN_UNDECIDED;
    if (estimate->interval.high < 0 &&
        fmax(estimate->measured.high, estimate->own.high) <= least.better)
        return SHOWN_BETTER;
    return SHOWN_NO_CHANGE;
}

/* The end of the budget that a value is past, or NaN. */
static double broken_budget(const struct limits *limits, double value)
{
    return value > limits->max ? limits->max : value < limits->min ? limits->min : NAN;
}

static const char *budget_in_words(struct arena *arena, const struct limits *limits, double budget)
{
    return arena_printf(
        arena, "%s is %s the budget of %s", number_with_unit(arena, limits->value, limits->unit),
        limits->value > budget ? "over" : "under", number_with_unit(arena, budget, limits->unit));
}

/* The budget takes the base's place, so that the ratio and interval agree with the status. */
static struct finding past_budget(struct arena *arena, const struct limits *limits, double budget,
                                  size_t head_runs)
{
    struct finding finding =
        finding_without_numbers(STATUS_REGRESSED, budget_in_words(arena, limits, budget));

    finding.method = "budget";
    finding.base = budget;
    finding.head = limits->value;
    finding.head_runs = head_runs;
    if (budget > 0) {
        finding.ratio = finding.ci_low = finding.ci_high = limits->value / budget;
        finding.ratio_sd = 0;
    }
    return finding;
}

/* A change from zero has no ratio to hold it to. */
static bool is_within(const struct allowance *accepted, const struct finding *finding,
                      enum better better)
{
    double worsening = better == BETTER_HIGHER ? 1 / finding->ratio : finding->ratio;
    double tolerance = isnan(finding->noise) ? 0 : fmin(2 * finding->noise, largest_tolerance);

    return !isfinite(worsening) || worsening <= accepted->ratio * (1 + tolerance);
}

struct finding decide(struct arena *arena, struct finding finding, enum shown shown,
                      enum better better, const struct limits *limits)
{
    static const enum status statuses[] = {
        [SHOWN_NO_BASELINE] = STATUS_NEW, [SHOWN_NO_CHANGE] = STATUS_UNCHANGED,
        [SHOWN_BETTER] = STATUS_IMPROVED, [SHOWN_UNDECIDED] = STATUS_SUSPECT,
        [SHOWN_WORSE] = STATUS_REGRESSED,
    };
    static const struct limits none = { .max = NAN, .min = NAN };

    limits = limits ? limits : &none;

    const struct allowance *accepted = &limits->accepted;
    double budget = broken_budget(limits, limits->value);
    bool is_base_past_budget = broken_budget(limits, limits->inherited) == budget;
    bool is_past_budget = !isnan(budget) && !is_base_past_budget;
    bool has_acceptance = shown >= SHOWN_UNDECIDED && accepted->ratio > 0 && !is_past_budget;
    bool is_accepted = has_acceptance && is_within(accepted, &finding, better);

    if (is_past_budget && shown != SHOWN_WORSE)
        return past_budget(arena, limits, budget, finding.head_runs);
    finding.status = is_accepted ? STATUS_ACCEPTED : statuses[shown];
    finding.is_inherited |= is_base_past_budget && shown < SHOWN_UNDECIDED;
    if (is_accepted)
        finding.reason = arena_printf(arena, "accepted up to ×%.2f by %s: %s", accepted->ratio,
                                      accepted->who, accepted->reason);
    else if (has_acceptance)
        finding.reason = arena_printf(arena, "beyond the ×%.2f that %s accepted; %s",
                                      accepted->ratio, accepted->who, finding.reason);
    else if (!isnan(budget) && better == BETTER_NONE)
        finding.reason =
            arena_printf(arena, "%s, as the base is", budget_in_words(arena, limits, budget));
    else if (!isnan(budget))
        finding.reason =
            arena_printf(arena, "%s%s; %s", budget_in_words(arena, limits, budget),
                         is_base_past_budget ? ", as the base is" : "", finding.reason);
    return finding;
}
