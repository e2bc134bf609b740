#include "gate/judge/margins.h"

#include <math.h>

#include "stats/student.h"

/* Were noise normal, this share of harmless runs would have a suspect among their series. */
static const double suspect_level = 0.1;
/* And with the noise as assumed, this share of harmless pairs of runs would fail. */
static const double at_once_level = 0.05;
static const double least_assumed_at_once = 2.8;
/* The assumed noise lends a short history the steadiness of this many more commits. */
enum { PRIOR_COMMITS = 6 };

/*
 * Real tails are heavy: a run's worst stray grows about as the square root of the suite's size.
 * The bar is this share of the geometric mean of that rule and of the suite's own record.
 */
static const double stray_bar = 0.85;
static const double largest_studied = 400; /* series; the rule is not carried further */
/* The second run is not picked for being the worst of many, so less is asked of it. */
static const double confirm_share = 0.75;

/* To fail at once is to go this many times as far as any stray on record, within limits. */
static const double beyond_record = 2;
static const double beyond_suspect = 1.25;
static const double least_at_once = 8;
static const double most_at_once = 30;
/*
 * A short, quiet record may be luck, so the other series' large moves count too, less as it grows.
 * Where those are many typical deviations, the tails are heavy and still larger ones will come.
 */
static const double beyond_others = 4.5;
static const double per_deviation_of_others = 1.5;
static const double others_count_until = 25; /* commits */
static const double most_from_others = 1.5;

/* A whole suite is one test rather than many, so its bars do not depend on its size. */
static const double together_suspect = 3.5;
static const double together_confirm = 3.2;
/* With no history to say how runners differ, allow this many times the noise of a series. */
static const double together_assumed_at_once = 7;

/* A series' deviation is drawn this far toward the suite's, but never down by much. */
static const double suite_pull = 0.25;
static const double most_pull_down = 0.8;

/* A run is trusted less where its samples spread more than usual, or the other series stray. */
static const double spread_floor = 0.005;
static const double spread_power = 0.5;
static const double most_spread = 10;
static const double unrest_power = 0.4;
static const double most_unrest = 4;
static const double scatter_weight = 1.5;

static double clamp(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}

static double at_once_by_others(const struct tracks *tracks, const struct histories *histories)
{
    double youth = fmax(1 - (double)tracks->commit_count / others_count_until, 0);
    double times =
        fmax(beyond_others, per_deviation_of_others * histories->large_move / histories->typical);

    return fmin(youth * times * histories->large_move, most_from_others);
}

struct bars bars_of(const struct tracks *tracks, const struct histories *histories)
{
    size_t family = tracks->suite->family_size;
    /* No bar is so low that the interval around a ratio would hold under 95%. */
    double tail = fmin(stats_level_per_test(suspect_level, family), 0.025);
    struct moments unit_noise = { .count = tracks->commit_count + PRIOR_COMMITS, .stddev = 1 };
    double learned = fmax(
        stats_prediction_interval(unit_noise, 1 - 2 * tail).high,
        stray_bar * sqrt(sqrt(fmin((double)family, largest_studied)) * histories->common_stray));
    double at_once = clamp(beyond_record * histories->worst_stray, least_at_once, most_at_once);
    double assumed = stats_t_critical(tail, INFINITY);
    double assumed_at_once =
        stats_t_critical(stats_level_per_test(at_once_level, family), INFINITY);

    return (struct bars){ .learned = { 1, learned, confirm_share * learned,
                                       fmax(at_once, beyond_suspect * learned) },
                          .assumed = { 1, assumed, confirm_share * assumed,
                                       fmax(assumed_at_once, least_assumed_at_once) },
                          .least_at_once = at_once_by_others(tracks, histories) };
}

/* A commit's median hides some of the noise of its runs, which is given back here. */
static double of_one_run(const struct track *track, double deviation)
{
    return clamp(track->repeat_noise, deviation,
                 deviation * sqrt((double)track->runs / (double)track->commits));
}

double forecast_deviation(const struct subject *subject, const struct histories *histories,
                          const struct forecast *forecast)
{
    const struct habit *habit = &subject->history->corrected;
    double own = sqrt((forecast->disagreement + habit->floor) * habit->rare);

    if (subject->track->timed)
        own *= fmax(pow(histories->typical / own, suite_pull), most_pull_down);
    return of_one_run(subject->track, own);
}

static struct margins scaled(struct margins bars, double deviation)
{
    return (struct margins){ deviation, bars.suspect * deviation, bars.confirm * deviation,
                             bars.at_once * deviation };
}

static double mix(double assumed, double learned, double share)
{
    return sqrt(share * assumed * assumed + (1 - share) * learned * learned);
}

/* Assumed noise gives way to learned noise as commits accumulate, but never hides a larger one. */
static struct margins blend(struct margins assumed, struct margins learned, double share)
{
    struct margins margins = { .deviation = fmax(learned.deviation,
                                                 mix(assumed.deviation, learned.deviation, share)),
                               .suspect = mix(assumed.suspect, learned.suspect, share),
                               .confirm = mix(assumed.confirm, learned.confirm, share),
                               .at_once = mix(assumed.at_once, learned.at_once, share) };

    if (learned.deviation > assumed.deviation) {
        margins.suspect = fmax(margins.suspect, learned.suspect);
        margins.confirm = fmax(margins.confirm, learned.confirm);
    }
    return margins;
}

/* Whatever its deviation, a series is allowed the strays that it is known for. */
static struct margins beyond_habit(struct margins margins, const struct habit *habit)
{
    margins.confirm = fmax(margins.confirm, habit->slow_mode);
    margins.suspect = fmax(margins.suspect, margins.confirm);
    margins.at_once = fmax(margins.at_once, beyond_record * habit->worst);
    return margins;
}

static double disturbance(const struct history *history, const struct row *row)
{
    double ratio = (row_spread(row) + spread_floor) / (history->spread + spread_floor);

    return ratio > 1 ? pow(fmin(ratio, most_spread), spread_power) : 1;
}

struct margins margins_alone(const struct subject *subject, const struct bars *bars,
                             double deviation, const struct row *row, struct unrest unrest)
{
    double widening = disturbance(subject->history, row) *
                      pow(clamp(unrest.in_deviations, 1, most_unrest), unrest_power);
    struct margins learned = scaled(bars->learned, deviation * widening);
    double assumed = hypot(subject->prior.deviation, scatter_weight * unrest.scatter);

    learned = beyond_habit(learned, &subject->history->corrected);
    struct margins margins = blend(scaled(bars->assumed, assumed), learned, subject->prior.share);

    if (subject->track->timed)
        margins.at_once = fmax(margins.at_once, bars->least_at_once);
    return margins;
}

struct margins margins_together(const struct subject *subject, const struct bars *bars)
{
    const struct habit *habit = &subject->history->measured;
    struct margins suite_bars = { 1, together_suspect, together_confirm, least_at_once };
    struct margins learned =
        scaled(suite_bars, of_one_run(subject->track, (habit->usual + 2 * habit->rare) / 3));
    struct margins assumed = scaled(bars->assumed, subject->prior.deviation);

    learned = beyond_habit(learned, habit);
    assumed.at_once = fmax(assumed.at_once, together_assumed_at_once * subject->prior.run_noise);
    return blend(assumed, learned, subject->prior.share);
}

struct margins margins_with(struct margins margins, double deviation)
{
    double growth = hypot(1, deviation / margins.deviation);

    return (struct margins){
        margins.deviation * growth, margins.suspect * growth, margins.confirm * growth,
        fmax(hypot(margins.at_once, least_assumed_at_once * deviation), margins.suspect * growth)
    };
}
