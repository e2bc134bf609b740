#include "gate/judge/evidence.h"

#include <math.h>

#include "gate/judge/pace.h"
#include "stats/descriptive.h"

/* Between these many deviations, a parent passes from being noise to being the new standard. */
static const double parent_noise = 1.5;
static const double parent_moved = 2.5;

/*
 * A runner said to be this many deviations faster than usual is more likely a faster suite. The
 * series left behind are then judged as measured, unless they are clearly slower even so.
 */
static const double credible_pace = 2;
static const double slower_regardless = 1.7;
/* The share of a suite that must move for it to have moved together. */
static const double together_share = 0.25;
/* The quantiles at which a run's unrest is read. */
static const double unrest_share = 0.9;
static const double steadier_share = 0.35;

/* A second run that is this many times as bad keeps a doubling from being cleared. */
static const double near_doubling = 1.5;

/* A gain is unheard of at this many times the largest move before it. */
static const double unheard_of = 3;

/* Lets a change of exactly the smallest size count, whichever way its logarithm was rounded. */
static const double hair = 1e-12;

/* One series in one run. */
struct reading {
    const struct subject *subject;
    const struct row *row;
    enum direction direction;
    double measured;
    double excess;    /* over the forecast */
    double deviation; /* of the excess */
    double rounding;
    double least;
};

static struct reading read_series(const struct subject *subject, const struct histories *histories,
                                  const struct forecast *forecast, size_t run,
                                  enum direction direction)
{
    const struct track *track = subject->track;
    double level = subject->history->level;

    return (struct reading){
        .subject = subject,
        .row = track->series->head[run],
        .direction = direction,
        .measured = toward(direction, track->head_scores[run] - track_score(track, level)),
        .excess = toward(direction, forecast->excess),
        .deviation = forecast_deviation(subject, histories, forecast),
        .rounding = track_rounding(track, level, track->head_values[run]),
        .least = fmax(track_least_change(track, level, direction) - hair, hair)
    };
}

static enum strength strength_of(const struct evidence *evidence)
{
    /* Failing at once must not rest on the belief that the runner was a fast one. */
    double surely = evidence->charged + 2 * fmin(evidence->runner, 0);

    if (evidence->too_small || evidence->charged <= evidence->margins.confirm)
        return WITHIN_NOISE;
    if (evidence->charged <= evidence->margins.suspect)
        return CONFIRMING;
    return surely > evidence->margins.at_once ? CONCLUSIVE : SUSPICIOUS;
}

/* Charges the commit with `excess`, less whatever of it the parent has shown already. */
static struct evidence charge(const struct reading *reading, double excess, double parent_excess,
                              struct margins margins)
{
    double beyond_noise = parent_excess / margins.deviation - parent_noise;
    double parent_share = fmin(fmax(beyond_noise / (parent_moved - parent_noise), 0), 1);
    double own = excess - parent_share * parent_excess;
    struct evidence evidence = { .measured = reading->measured,
                                 .runner = reading->measured - excess,
                                 .charged = own - reading->rounding,
                                 /* Rounding both hides up to a tick and is noise of about half. */
                                 .margins = margins_with(margins, reading->rounding / 2),
                                 .after_parent = parent_share == 1,
                                 .too_small = fmin(own, reading->measured) < reading->least };

    /* The parent's run has noise of its own, which a level of several commits averages out. */
    if (reading->subject->history->level_commits > 1)
        evidence.margins = margins_with(evidence.margins, parent_share * margins.deviation / 2);
    evidence.strength = strength_of(&evidence);
    return evidence;
}

static struct evidence charge_exactly(const struct reading *reading)
{
    bool counts = reading->measured >= reading->least;

    return (struct evidence){ .strength = counts ? CONCLUSIVE : WITHIN_NOISE,
                              .measured = reading->measured,
                              .charged = reading->measured,
                              .too_small = !counts };
}

static struct evidence charge_as_measured(const struct reading *reading, const struct bars *bars)
{
    const struct track *track = reading->subject->track;
    double parent_excess =
        track->scores[track->parent] - track_score(track, reading->subject->history->level);

    return charge(reading, reading->measured, toward(reading->direction, parent_excess),
                  margins_together(reading->subject, bars));
}

/* No noise excuses a doubling, and one that stands out at all bears out another. */
static void mind_doubling(const struct reading *reading, const struct evidence *measured,
                          struct evidence *evidence)
{
    const struct track *track = reading->subject->track;
    double level = reading->subject->history->level;
    double parent = track->values[track->parent];
    double value = reading->row->value;
    bool stands_out = !measured->too_small && measured->charged > measured->margins.confirm;

    /* Runs of the parent that agree have established its level, however noisy the series. */
    if (track->parent_range < (track->scores[track->parent] - track_score(track, level)) / 2)
        level = parent;
    bool doubled = track_is_worse_by(track, value, level, DOUBLING);

    if (evidence->strength == WITHIN_NOISE && stands_out && doubled) {
        *evidence = *measured;
        evidence->strength = CONFIRMING;
    }
    evidence->doubled = doubled;
    evidence->near_doubled = track_is_worse_by(track, value, level, near_doubling);
    evidence->like_parent = track_is_worse_by(track, parent, level, near_doubling) &&
                            !track_is_worse_by(track, value, parent, near_doubling);
}

/* A large gain that only the parent's run has shown may be luck, or real and now undone. */
static bool undoes_gain(const struct reading *reading)
{
    const struct track *track = reading->subject->track;
    const struct history *history = reading->subject->history;
    double parent = track->values[track->parent];
    double gain = track_score(track, history->level) - track->scores[track->parent];
    /* The level of two commits lies between them, and so shows only half of the gain. */
    bool is_large =
        track->commits == 2 || track_is_worse_by(track, history->level, parent, near_doubling);

    return isinf(track->parent_range) && is_large &&
           gain > unheard_of * history->measured.before_parent && gain > reading->least &&
           track_is_worse_by(track, reading->row->value, parent, near_doubling);
}

static struct unrest unrest_of(struct arena *arena, const struct tracks *tracks,
                               const struct reading *readings)
{
    double *opposite = ARENA_ARRAY(arena, double, tracks->count);
    double *corrected = ARENA_ARRAY(arena, double, tracks->count);
    double *measured = ARENA_ARRAY(arena, double, tracks->count);
    size_t count = 0;

    for (size_t i = 0; i < tracks->count; i++) {
        if (!tracks->items[i].timed || !readings[i].row)
            continue;
        opposite[count] = -readings[i].excess / readings[i].deviation;
        corrected[count] = fabs(readings[i].excess);
        measured[count++] = fabs(readings[i].measured);
    }
    if (count < PACE_QUORUM)
        return (struct unrest){ 0, 0 };
    /* One series that really changed is not unrest, however small the suite. */
    double share = fmin(unrest_share, (double)(count - 2) / (double)(count - 1));

    return (struct unrest){ stats_select_quantile(opposite, count, share),
                            fmin(stats_select_quantile(corrected, count, steadier_share),
                                 stats_select_quantile(measured, count, steadier_share)) };
}

static double suite_change(struct arena *arena, const struct tracks *tracks,
                           const struct reading *readings)
{
    double *changes = ARENA_ARRAY(arena, double, tracks->count);
    size_t count = 0;

    for (size_t i = 0; i < tracks->count; i++)
        if (tracks->items[i].timed && readings[i].row)
            changes[count++] = readings[i].measured;
    return stats_select_median(changes, count);
}

/* The strongest evidence, as measured, that a good share of the timed series reach. */
static enum strength common_strength(const struct tracks *tracks, const struct forecast *forecasts,
                                     const struct evidence *measured)
{
    size_t reaching[CONCLUSIVE + 1] = { 0 };
    enum strength strength = CONCLUSIVE;

    for (size_t i = 0; i < tracks->count; i++)
        if (tracks->items[i].timed && !isnan(forecasts[i].excess))
            for (size_t reached = 0; reached <= measured[i].strength; reached++)
                reaching[reached]++;
    if (reaching[WITHIN_NOISE] < PACE_QUORUM)
        return WITHIN_NOISE;
    while ((double)reaching[strength] < together_share * (double)reaching[WITHIN_NOISE])
        strength--;
    return strength;
}

/* Of the series' own evidence and what it has as one of many, gives the one to go by. */
static struct evidence choose(struct evidence alone, struct evidence measured, enum strength common)
{
    if (alone.runner < -credible_pace * measured.margins.deviation &&
        measured.charged < slower_regardless * measured.margins.deviation)
        return measured;
    if (measured.strength > common)
        measured.strength = common;
    measured.together = true;
    return measured.strength > alone.strength ? measured : alone;
}

struct evidence *evidence_of_run(struct arena *arena, const struct hearing *hearing,
                                 const struct forecast *forecasts, size_t run,
                                 enum direction direction)
{
    size_t count = hearing->tracks->count;
    struct evidence *out = ARENA_ARRAY(arena, struct evidence, count);
    struct evidence *measured = ARENA_ARRAY(arena, struct evidence, count);
    struct reading *readings = ARENA_ARRAY(arena, struct reading, count);

    for (size_t i = 0; i < count; i++) {
        if (isnan(forecasts[i].excess))
            continue;
        readings[i] =
            read_series(&hearing->subjects[i], hearing->histories, &forecasts[i], run, direction);
        measured[i] = charge_as_measured(&readings[i], &hearing->bars);
    }
    struct unrest unrest = unrest_of(arena, hearing->tracks, readings);
    enum strength common = common_strength(hearing->tracks, forecasts, measured);
    double suite = suite_change(arena, hearing->tracks, readings);

    for (size_t i = 0; i < count; i++) {
        const struct reading *reading = &readings[i];
        const struct track *track = &hearing->tracks->items[i];

        if (!reading->row)
            continue;
        if (track->exact) {
            out[i] = charge_exactly(reading);
            continue;
        }
        out[i] =
            charge(reading, reading->excess, toward(direction, forecasts[i].parent_excess),
                   margins_alone(reading->subject, &hearing->bars, reading->deviation, reading->row,
                                 track->timed ? unrest : (struct unrest){ 0, 0 }));
        out[i].paced = forecasts[i].paced;
        if (track->timed)
            out[i] = choose(out[i], measured[i], common);
        if (direction == SLOWER) {
            mind_doubling(reading, &measured[i], &out[i]);
            out[i].undoes_gain = undoes_gain(reading);
        }
        out[i].suite = suite;
    }
    return out;
}
