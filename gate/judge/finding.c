#include "gate/judge/finding.h"

#include <float.h>
#include <math.h>

#include "gate/judge/reason.h"
#include "stats/student.h"

struct finding finding_of_new(const struct track *track, double head)
{
    return (struct finding){ .status = STATUS_NEW,
                             .base = NAN,
                             .head = head,
                             .ratio = NAN,
                             .ratio_sd = NAN,
                             .ci_low = NAN,
                             .ci_high = NAN,
                             .p_value = NAN,
                             .head_runs = track->head_runs,
                             .noise = NAN,
                             .smallest_detectable = NAN,
                             .method = "none",
                             .reason = "no baseline run has it" };
}

static double finite_or_nan(double number)
{
    return isfinite(number) ? number : NAN;
}

/* The ratio of values that a change of score from a positive base amounts to. */
static double as_ratio(const struct track *track, double base, double change)
{
    if (track->linear_unit > 0)
        return 1 + track->sign * change * track->linear_unit / base;
    return exp(track->sign * change);
}

/* Whether the policy would count a change between the two values. */
static bool counts(const struct track *track, double base, double head)
{
    double change = track_score(track, head) - track_score(track, base);

    return fabs(change) > track_least_change(track, base, change < 0 ? FASTER : SLOWER);
}

/*
 * The interval spans the margin around what the commit is charged with, and reaches to the measured
 * ratio where the runner's pace has set the two apart.
 */
static void set_interval(const struct track *track, const struct ruling *ruling,
                         struct finding *out)
{
    const struct evidence *evidence = &ruling->evidence;
    double measured =
        toward(ruling->direction, track_score(track, out->head) - track_score(track, out->base));
    double margin = ruling->margin + track_rounding(track, out->base, out->head);
    double near = evidence->charged - ruling->margin;
    double far = fmax(evidence->charged, measured) + margin;

    if (!ruling_is_shown(ruling) && out->status == STATUS_UNCHANGED) {
        near = fmin(near, measured - margin);
        /* Only a change that is real but too small to count leaves an unchanged series off 1. */
        if (!evidence->too_small || counts(track, out->base, out->head)) {
            near = fmin(near, 0);
            far = fmax(far, 0);
        }
    }
    near = as_ratio(track, out->base, toward(ruling->direction, near));
    far = as_ratio(track, out->base, toward(ruling->direction, far));
    out->ci_low = fmax(fmin(fmin(near, far), out->ratio), -DBL_MAX);
    out->ci_high = fmin(fmax(fmax(near, far), out->ratio), DBL_MAX);
    if (track->series->follows_runner && out->ratio >= 0)
        out->ci_low = fmax(out->ci_low, 0);
    if (track->exact && track->head_runs == 1)
        out->ci_low = out->ci_high = out->ratio;
}

static double p_value_of(const struct ruling *ruling)
{
    const struct evidence *evidence = &ruling->evidence;
    /* The run that decided it stands for all those that are at least as strong. */
    size_t runs = ruling->ground == GROUND_NOT_CLEARED ? 1 : ruling->runs / 2 + 1;
    double deviation = evidence->margins.deviation;

    if (evidence->charged <= 0)
        return 1;
    if (ruling->ground == GROUND_WELCH)
        deviation = fmin(deviation, ruling->margin / 2);
    return 2 * stats_t_tail(evidence->charged / deviation * sqrt((double)runs), INFINITY);
}

static const char *method_of(const struct subject *subject, const struct ruling *ruling)
{
    if (subject->track->exact)
        return "exact";
    if (ruling->ground == GROUND_WELCH)
        return "welch";
    if (subject->prior.is_assumed)
        return subject->prior.bootstrapped ? "bootstrap" : "assumed-noise";
    return ruling->evidence.together ? "whole-suite" : "history";
}

static const struct ruling *prevailing(const struct ruling *slower, const struct ruling *faster,
                                       double measured)
{
    if (slower->ground != GROUND_NOISE && slower->ground != GROUND_CLEARED)
        return slower;
    return ruling_is_shown(faster) || measured < 0 ? faster : slower;
}

static enum status status_of(const struct ruling *ruling)
{
    if (ruling_is_shown(ruling))
        return ruling->direction == SLOWER ? STATUS_REGRESSED : STATUS_IMPROVED;
    return ruling_is_open(ruling) && ruling->direction == SLOWER ? STATUS_SUSPECT
                                                                 : STATUS_UNCHANGED;
}

/* The value that the head was held against: the parent's if that had moved, else the level. */
static double base_of(const struct subject *subject, const struct ruling *ruling, double head)
{
    const struct track *track = subject->track;
    double parent = track->values[track->parent];
    double beyond_parent =
        toward(ruling->direction, track_score(track, head) - track_score(track, parent));
    bool agrees = !ruling_is_shown(ruling) || beyond_parent > 0;

    if (ruling->ground == GROUND_FAST_PARENT)
        return parent;
    if (ruling->ground == GROUND_DOUBLED || ruling->ground == GROUND_SLOW_PARENT)
        return subject->history->level;
    return ruling->evidence.after_parent && agrees ? parent : subject->history->level;
}

static void set_sensitivity(const struct subject *subject, const struct margins *margins,
                            struct finding *out)
{
    const struct track *track = subject->track;
    double base = out->base;
    double needed = fmax(margins->suspect + track_rounding(track, base, base),
                         track_least_change(track, base, SLOWER));
    double per_score = track->linear_unit > 0 ? track->linear_unit / fabs(base) : 1;

    out->noise = finite_or_nan(margins->deviation * per_score / sqrt(1 + subject->prior.share));
    out->smallest_detectable =
        finite_or_nan(track->linear_unit > 0 ? needed * per_score : expm1(needed));
    out->noise_assumed = !track->exact && subject->prior.is_assumed;
}

struct finding finding_of(struct arena *arena, const struct subject *subject, double head,
                          const struct ruling *slower, const struct ruling *faster)
{
    const struct track *track = subject->track;
    double measured = track_score(track, head) - track_score(track, subject->history->level);
    struct ruling ruling = *prevailing(slower, faster, measured);
    struct finding out = finding_of_new(track, head);

    /* A clean run so fast that it cancels the one that failed leaves the matter open. */
    if (ruling.ground == GROUND_NOT_CLEARED && measured <= 0)
        ruling.ground = GROUND_SPLIT;
    out.status = status_of(&ruling);
    out.awaits_parent = out.status == STATUS_SUSPECT && ruling_awaits_parent(&ruling);
    out.base = base_of(subject, &ruling, head);
    out.base_runs = track->runs;
    out.p_value = p_value_of(&ruling);
    out.method = method_of(subject, &ruling);
    set_sensitivity(subject, &slower->evidence.margins, &out);
    if (out.base > 0 && isfinite(head / out.base)) {
        out.ratio = head / out.base;
        out.ratio_sd =
            finite_or_nan(ruling.evidence.margins.deviation / sqrt((double)ruling.runs) *
                          (track->linear_unit > 0 ? track->linear_unit / out.base : out.ratio));
        set_interval(track, &ruling, &out);
    } else if (out.base == head) {
        out.ratio = out.ci_low = out.ci_high = 1;
        out.ratio_sd = 0;
    }
    out.reason = reason_for(arena, subject, &ruling, &out);
    return out;
}
