#include "gate/judge/reason.h"

#include <math.h>

#include "base/number.h"

/* A smaller part of a change is not worth a clause of its own. */
static const double worth_telling = 0.02;

struct telling {
    struct arena *arena;
    const struct subject *subject;
    const struct track *track;
    const struct ruling *ruling;
    const struct finding *finding;
};

static const char *percent(struct arena *arena, double share)
{
    return arena_printf(arena, share < 0.0995 ? "%.2g%%" : "%.0f%%", 100 * share);
}

/* For a factor of at least 1: "40%" or "2.5 times". */
static const char *how_many_times(struct arena *arena, double times)
{
    return times < 1.95 ? percent(arena, times - 1) : arena_printf(arena, "%.1f times", times);
}

static const char *amount(const struct telling *telling, double value)
{
    return number_with_unit(telling->arena, value, telling->track->newest->unit);
}

/* A positive change of score, as a percentage or, on a linear scale, in the series' unit. */
static const char *size_of(const struct telling *telling, double change)
{
    if (telling->track->linear_unit > 0)
        return amount(telling, change * telling->track->linear_unit);
    return percent(telling->arena, expm1(fmin(change, log(1e6))));
}

static const char *compared_with(const struct telling *telling)
{
    const struct history *history = telling->subject->history;

    if (telling->finding->base != history->level)
        return "the parent commit";
    if (history->level_commits == 1)
        return "the baseline";
    return arena_printf(telling->arena, "the last %zu commits", history->level_commits);
}

static const char *change_in_words(const struct telling *telling)
{
    struct arena *arena = telling->arena;
    double base = telling->finding->base;
    double head = telling->finding->head;
    double times = fmax(head / base, base / head);
    const char *word = head > base ? "higher" : "lower";

    if (head == base)
        return arena_printf(arena, "the same as %s", compared_with(telling));
    if (base <= 0 || head <= 0 || times > 1e6)
        return arena_printf(arena, "%s from %s to %s", head > base ? "up" : "down",
                            amount(telling, base), amount(telling, head));
    if (telling->track->series->follows_runner)
        word = (head > base) == (telling->track->sign > 0) ? "slower" : "faster";
    else if (head < base)
        return arena_printf(arena, "%s lower than %s", percent(arena, 1 - head / base),
                            compared_with(telling));
    return arena_printf(arena, "%s %s than %s", how_many_times(arena, times), word,
                        compared_with(telling));
}

static const char *circumstance(const struct telling *telling)
{
    const struct evidence *evidence = &telling->ruling->evidence;
    double suite = toward(telling->ruling->direction, evidence->suite);

    if (evidence->together)
        return ", like much of the suite";
    if (!evidence->paced || telling->ruling->runs > 1 ||
        telling->finding->base != telling->subject->history->level ||
        fmin(fabs(evidence->runner), fabs(suite)) < worth_telling)
        return "";
    return arena_printf(telling->arena, ", with the suite's median %s %s",
                        how_many_times(telling->arena, exp(fabs(suite))),
                        suite > 0 ? "slower" : "faster");
}

static const char *noise_in_words(const struct telling *telling)
{
    const struct finding *finding = telling->finding;
    double rounding = track_rounding(telling->track, finding->base, finding->head);

    if (telling->track->exact)
        return "the metric is exact";
    if (rounding > 0)
        return arena_printf(telling->arena, "noise and a clock tick of %s explain %s",
                            amount(telling, telling->track->tick),
                            size_of(telling, telling->ruling->margin + rounding));
    return arena_printf(telling->arena, "noise explains %s",
                        size_of(telling, telling->ruling->margin));
}

static const char *why_unchanged(const struct telling *telling, const char *noise)
{
    const struct suite_series *series = telling->track->series;
    const struct evidence *evidence = &telling->ruling->evidence;
    double difference = fabs(telling->finding->head - telling->finding->base);
    double beyond_base = track_score(telling->track, telling->finding->head) -
                         track_score(telling->track, telling->finding->base);

    if (telling->finding->base != telling->subject->history->level &&
        -toward(telling->ruling->direction, beyond_base) > telling->ruling->margin)
        return "that only goes part of the way back to the level before the parent";
    if (!evidence->too_small || difference == 0 || evidence->charged <= telling->ruling->margin)
        return noise;
    if (difference < series->smallest_absolute)
        return arena_printf(telling->arena, "a change counts from %s",
                            amount(telling, series->smallest_absolute));
    return arena_printf(telling->arena, "a change counts from %s",
                        percent(telling->arena, series->smallest_ratio - 1));
}

static const char *ground_in_words(const struct telling *telling)
{
    struct arena *arena = telling->arena;
    const struct ruling *ruling = telling->ruling;
    const char *noise = noise_in_words(telling);
    const char *votes = arena_printf(arena, "%zu of %zu runs", ruling->agreeing, ruling->runs);

    switch (ruling->ground) {
    case GROUND_NOISE:
        return why_unchanged(telling, noise);
    case GROUND_CLEARED:
        return arena_printf(arena, "%s, and only %s went beyond that", noise, votes);
    case GROUND_UNCONFIRMED:
        return arena_printf(arena, "%s, but one run can stray and a second must agree", noise);
    case GROUND_SPLIT:
        return arena_printf(arena, "%s, and with %s beyond that another must decide", noise, votes);
    case GROUND_DOUBLED:
        return arena_printf(arena, "%s, but a doubling never passes as noise", noise);
    case GROUND_SLOW_PARENT:
        return "the parent was slow too, and another run of it would show whether it strayed";
    case GROUND_FAST_PARENT:
        return "the parent's gain rests on one run, and another would show whether it was real";
    case GROUND_AT_ONCE:
        return telling->track->exact ? noise : arena_printf(arena, "%s at most", noise);
    case GROUND_NOT_CLEARED:
        return "the first run failed outright, and it takes two clean runs to clear that";
    case GROUND_CONFIRMED:
        return arena_printf(arena, "%s, and %s agree", noise, votes);
    case GROUND_WELCH:
        return arena_printf(arena, "%s by Welch's test on %zu and %zu runs", noise,
                            telling->track->runs, ruling->runs);
    }
    return noise;
}

const char *reason_for(struct arena *arena, const struct subject *subject,
                       const struct ruling *ruling, const struct finding *finding)
{
    struct arena scratch = { 0 };
    struct telling telling = { &scratch, subject, subject->track, ruling, finding };
    const char *assumption = finding->noise_assumed && ruling->ground != GROUND_WELCH
                                 ? arena_printf(&scratch, " (assuming %s between runs)",
                                                percent(&scratch, subject->prior.run_noise))
                                 : "";
    const char *reason =
        arena_printf(arena, "%s%s; %s%s", change_in_words(&telling), circumstance(&telling),
                     ground_in_words(&telling), assumption);

    arena_release(&scratch);
    return reason;
}
