#include "trends/suite_changes.h"

#include <math.h>

#include "stats/descriptive.h"
#include "stats/shifts.h"

/* A difference this many errors wide is rare even as the largest of a few hundred. */
#define CONVINCING_ERRORS 3.5
/* Fitting to the other series flatters a series' noise; this restores its intervals' coverage. */
#define FITTING_ALLOWANCE 1.25
/* The median distance from the centre, in deviations, for normal values. */
#define MEDIAN_DISTANCE 0.6745

/* One timeline of the suite being analysed. */
struct member {
    struct trend *trend;
    struct log_series logs;
    const double *measured; /* the series' values before the shared noise was taken out */
    const bool *expected;
    struct shifts shifts;
    bool *absorbed;   /* for each shift: the suite's change tells it */
    double *of_suite; /* for each value: how far the suite moved with a shift that starts there */
};

struct analysis {
    struct arena *arena;
    struct arena scratch;
    struct changes changes;
    struct trend *whole;
    struct member *members;
    size_t count;
};

static void add_change(struct arena *arena, struct changes *changes, const struct change *change)
{
    *ARENA_PUSH(arena, changes->items, changes->count) = *change;
}

static struct change change_of(struct arena *arena, const struct log_series *logs,
                               const struct shift *shift)
{
    struct change change = {
        .timeline = logs->timeline,
        .is_drift = shift->is_drift,
        .is_worse = shift->after > shift->before,
        .before = log_series_value(logs, shift->before),
        .after = log_series_value(logs, shift->after),
        .size = shift->after - shift->before,
        .margin = shift->margin,
        .first_commit = logs->sequence.times[shift->earliest - 1] + 1,
        .last_commit = logs->sequence.times[shift->latest],
        .commit = logs->sequence.times[shift->start],
        .at = logs->rows[shift->start],
        .from = logs->rows[shift->earliest - 1],
        .to = logs->rows[shift->latest],
        .commit_count = shift->latest - shift->earliest + 1,
    };
    double base = change.before > 0 ? change.before : NAN;

    change.candidate_count = change.last_commit - change.first_commit + 1;
    change.ratio = change.after / base;
    change.ci_low = log_series_value(logs, shift->after - logs->sign * shift->margin) / base;
    change.ci_high = log_series_value(logs, shift->after + logs->sign * shift->margin) / base;
    if (!shift->is_drift)
        change.environment =
            environment_changes_within(arena, logs, shift->earliest, shift->latest);
    return change;
}

/* Only a history's newest runs are read with their meta. */
static double coarsest_resolution(const struct timeline *timeline)
{
    enum { NEWEST_RUNS = 3 };
    double coarsest = 0;

    for (size_t age = 0; age < NEWEST_RUNS && age < timeline->count; age++)
        coarsest = fmax(coarsest, row_resolution(timeline->points[timeline->count - 1 - age].row));
    return coarsest;
}

static bool is_large_enough(const struct change *change)
{
    const struct treatment *treatment = &change->timeline->treatment;
    double smaller = fmin(fabs(change->before), fabs(change->after));
    double difference =
        fabs(change->after - change->before) - coarsest_resolution(change->timeline) / 2;

    return difference > 0 && difference >= treatment->smallest_absolute &&
           difference >= smaller * (treatment->smallest_ratio - 1);
}

static void add_move(struct arena *arena, struct trend *trend, struct move move)
{
    *ARENA_PUSH(arena, trend->moves, trend->move_count) = move;
}

/* How close to their levels nineteen in twenty of the values lie. */
static double reach_of(struct arena *scratch, const double *values, size_t count,
                       const struct segments *segments)
{
    double *distances = ARENA_ARRAY(scratch, double, count);

    for (size_t k = 0; k < segments->count; k++)
        for (size_t i = segments->items[k].start; i < segments->items[k].end; i++)
            distances[i] = fabs(values[i] - segments->items[k].level);
    return stats_select_quantile(distances, count, 0.95);
}

static void keep_course(struct analysis *analysis, struct trend *trend,
                        const struct sequence *sequence, const struct segments *segments)
{
    size_t count = sequence->count;

    trend->course =
        (struct sequence){ arena_copy(analysis->arena, sequence->values, count, sizeof(double)),
                           arena_copy(analysis->arena, sequence->times, count, sizeof(size_t)),
                           count };
    trend->reach = reach_of(&analysis->scratch, sequence->values, count, segments);
}

/* Bands show the values as they were measured, with the runner's noise in them. */
static void find_bands(struct analysis *analysis, const struct member *member,
                       const struct segments *segments)
{
    const struct log_series *logs = &member->logs;
    struct trend *trend = member->trend;
    double reach =
        logs->sign * reach_of(&analysis->scratch, member->measured, logs->sequence.count, segments);

    for (size_t k = 0; k < segments->count; k++) {
        double level = segments->items[k].level;

        *ARENA_PUSH(analysis->arena, trend->bands, trend->band_count) =
            (struct band){ logs->sequence.times[segments->items[k].start],
                           log_series_value(logs, level - reach), log_series_value(logs, level),
                           log_series_value(logs, level + reach) };
    }
}

static double size_of(const struct shift *shift)
{
    return shift->after - shift->before;
}

/*
 * Whether a member's shift may have come when the suite's did, and went its way or was cut by it.
 */
static bool goes_with(const struct member *member, const struct shift *own,
                      const struct shift *suite, const struct sequence *common)
{
    const size_t *times = member->logs.sequence.times;
    size_t first = suite->is_drift ? suite->earliest : suite->start;
    size_t last = suite->is_drift ? suite->latest : suite->start;
    /* A drift's ends are less sure than a step's place. */
    size_t slack = suite->is_drift ? SHORTEST_SEGMENT : 0;

    return (suite->is_drift || !own->is_drift) &&
           (member->expected[own->start] || size_of(own) * size_of(suite) > 0) &&
           times[own->latest] + slack > common->times[first - 1] &&
           times[own->earliest - 1] < common->times[last] + slack;
}

/* The first of a sequence's values, not its very first, at or after a commit; else its last. */
static size_t index_at(const struct sequence *sequence, size_t commit)
{
    size_t index = 1;

    while (index + 1 < sequence->count && sequence->times[index] < commit)
        index++;
    return index;
}

/* How a member moved while the suite did. False if it was not measured on both sides. */
static bool share_in(const struct member *member, const struct shift *suite,
                     const struct sequence *common, struct shift *share)
{
    const struct sequence *sequence = &member->logs.sequence;
    size_t commit = common->times[suite->start];
    bool moved = false;

    if (sequence->times[0] >= commit || sequence->times[sequence->count - 1] < commit)
        return false;
    *share = (struct shift){
        .is_drift = suite->is_drift,
        .start = index_at(sequence, commit),
        .earliest = index_at(sequence, common->times[suite->earliest]),
        .latest = index_at(sequence, common->times[suite->latest]),
    };
    for (size_t i = 0; i < member->shifts.count; i++) {
        const struct shift *own = &member->shifts.items[i];

        if (member->absorbed[i] || !goes_with(member, own, suite, common))
            continue;
        share->before = moved ? share->before : own->before;
        share->after = own->after;
        share->error = fmax(share->error, own->error);
        share->margin = fmax(share->margin, own->margin);
        moved = true;
    }
    return true;
}

/* How the members moved at one shift of their common trend. */
struct movement {
    struct shift *shares; /* for each member; with a start of 0 where it has none */
    size_t present;
    size_t *movers; /* those that went at least half the way */
    size_t mover_count;
    double size; /* the movers' median */
    double spread;
};

static struct movement measure_movement(struct analysis *analysis, const struct shift *suite,
                                        const struct sequence *common)
{
    struct movement movement = { .shares = ARENA_ARRAY(&analysis->scratch, struct shift,
                                                       analysis->count) };
    double *sizes = ARENA_ARRAY(&analysis->scratch, double, analysis->count);

    for (size_t m = 0; m < analysis->count; m++) {
        movement.present += share_in(&analysis->members[m], suite, common, &movement.shares[m]);
        if (size_of(&movement.shares[m]) / size_of(suite) >= 0.5) {
            sizes[movement.mover_count] = size_of(&movement.shares[m]);
            *ARENA_PUSH(&analysis->scratch, movement.movers, movement.mover_count) = m;
        }
    }
    movement.size = stats_select_median(sizes, movement.mover_count);
    for (size_t i = 0; i < movement.mover_count; i++)
        sizes[i] = fabs(sizes[i] - movement.size);
    movement.spread = stats_select_median(sizes, movement.mover_count) / MEDIAN_DISTANCE;
    return movement;
}

/* Whether a member went its own way: beyond both the suite's movement and staying put. */
static bool stands_out(const struct member *member, const struct shift *share,
                       const struct movement *movement)
{
    double size = size_of(share);
    double beyond = fmax(size - fmax(movement->size, 0), fmin(movement->size, 0) - size);
    /* However unevenly the others moved, that does not explain a move in the other direction. */
    double spread = size * movement->size < 0 ? 0 : movement->spread;

    return beyond > log(member->logs.timeline->treatment.smallest_ratio) &&
           beyond > CONVINCING_ERRORS * fmax(spread, share->error);
}

/* The suite's change as its movers tell it; each mover's share goes into its own trend. */
static struct move suite_move_of(struct analysis *analysis, const struct shift *suite,
                                 const struct movement *movement)
{
    struct change whole = { 0 };
    const struct timeline **members =
        ARENA_ARRAY(analysis->arena, const struct timeline *, movement->mover_count);
    double *ratios = ARENA_ARRAY(analysis->arena, double, movement->mover_count);
    bool is_sure = fabs(size_of(suite)) > CONVINCING_ERRORS * suite->error;
    size_t large_count = 0;
    size_t longest = 0;
    double sign = -1; /* while every mover is better when higher */

    for (size_t i = 0; i < movement->mover_count; i++) {
        const struct member *member = &analysis->members[movement->movers[i]];
        const struct shift *share = &movement->shares[movement->movers[i]];
        struct change change = change_of(analysis->arena, &member->logs, share);

        members[i] = member->logs.timeline;
        ratios[i] = change.ratio;
        sign = fmax(sign, member->logs.sign);
        change.with_suite = true;
        large_count += is_large_enough(&change);
        if (is_sure && is_large_enough(&change) && !stands_out(member, share, movement))
            add_change(analysis->arena, &member->trend->changes, &change);
        if (member->logs.sequence.count > longest) {
            longest = member->logs.sequence.count;
            whole = change;
        }
    }
    whole.with_suite = false;
    whole.before = whole.after = NAN;
    /* The members' levels lag behind a slope that goes on. */
    whole.size = suite->is_drift ? size_of(suite) : movement->size;
    whole.margin = suite->margin;
    whole.ratio = exp(sign * whole.size);
    whole.ci_low = exp(sign * whole.size - suite->margin);
    whole.ci_high = exp(sign * whole.size + suite->margin);
    whole.members = members;
    whole.member_ratios = ratios;
    whole.member_count = movement->mover_count;
    whole.suite_size = movement->present;
    return (struct move){ whole, whole.size, is_sure && 2 * large_count > movement->mover_count };
}

/* A shift of the median series in which too few members took part to call it the suite's. */
static struct move median_move_of(struct analysis *analysis, const struct shift *suite,
                                  const struct sequence *common)
{
    struct change change = { .timeline = analysis->members->logs.timeline,
                             .is_drift = suite->is_drift,
                             .size = size_of(suite),
                             .margin = suite->margin,
                             .first_commit = common->times[suite->earliest - 1] + 1,
                             .commit = common->times[suite->start],
                             .last_commit = common->times[suite->latest] };

    return (struct move){ change, change.size, false };
}

/* Where most members moved together, tells it once in place of their own shifts. */
static void attribute_to_suite(struct analysis *analysis, const struct shift *suite,
                               const struct sequence *common)
{
    struct movement movement = measure_movement(analysis, suite, common);

    if (movement.mover_count < PANEL_QUORUM || 2 * movement.mover_count <= movement.present) {
        add_move(analysis->arena, analysis->whole, median_move_of(analysis, suite, common));
        return;
    }

    struct move move = suite_move_of(analysis, suite, &movement);

    add_move(analysis->arena, analysis->whole, move);
    if (move.is_listed)
        add_change(analysis->arena, &analysis->changes, &move.change);
    for (size_t m = 0; m < analysis->count; m++) {
        struct member *member = &analysis->members[m];
        const struct shift *share = &movement.shares[m];
        bool is_own = stands_out(member, share, &movement);

        for (size_t i = 0; i < member->shifts.count; i++) {
            const struct shift *own = &member->shifts.items[i];

            if (!goes_with(member, own, suite, common))
                continue;
            member->absorbed[i] |= !is_own;
            if (is_own && size_of(share) * movement.size > 0)
                member->of_suite[own->start] = movement.size * size_of(own) / size_of(share);
        }
    }
}

static double least_size_of(const struct member *member)
{
    return log(member->logs.timeline->treatment.smallest_ratio);
}

static void add_own_changes(struct analysis *analysis, const struct member *member)
{
    struct shifts own = { 0 };

    for (size_t i = 0; i < member->shifts.count; i++)
        if (!member->absorbed[i])
            *ARENA_PUSH(&analysis->scratch, own.items, own.count) = member->shifts.items[i];
    stats_join_creep(&own, least_size_of(member));
    for (size_t i = 0; i < own.count; i++) {
        const struct shift *shift = &own.items[i];
        double needed = !shift->is_drift && member->expected[shift->start]
                            ? CONVINCING_ERRORS * shift->error
                            : shift->margin;
        struct change change = change_of(analysis->arena, &member->logs, shift);
        bool is_listed = fabs(change.size) > needed && is_large_enough(&change);

        add_move(analysis->arena, member->trend,
                 (struct move){ change, change.size - member->of_suite[shift->start], is_listed });
        if (is_listed) {
            add_change(analysis->arena, &member->trend->changes, &change);
            add_change(analysis->arena, &analysis->changes, &change);
        }
    }
}

static void find_shifts(struct analysis *analysis, struct member *member,
                        const struct common_trend *common)
{
    const struct sequence *sequence = &member->logs.sequence;

    member->expected = stats_common_cuts(&analysis->scratch, common, sequence);

    struct segments segments =
        stats_segment(&analysis->scratch, sequence->values, sequence->count, member->expected);

    member->shifts =
        stats_shifts(&analysis->scratch, sequence->values, member->expected, &segments);
    for (size_t i = 0; analysis->count > 1 && i < member->shifts.count; i++)
        member->shifts.items[i].margin *= FITTING_ALLOWANCE;
    member->absorbed = ARENA_ARRAY(&analysis->scratch, bool, member->shifts.count);
    member->of_suite = ARENA_ARRAY(&analysis->scratch, double, sequence->count);
    find_bands(analysis, member, &segments);
    keep_course(analysis, member->trend, sequence, &segments);
}

struct changes suite_changes_find(struct arena *arena, const struct timelines *timelines,
                                  struct trend *trends, struct trend *whole)
{
    size_t count = timelines->count;
    struct analysis analysis = { .arena = arena, .whole = whole, .count = count };
    struct arena *scratch = &analysis.scratch;
    struct panel panel = { ARENA_ARRAY(scratch, struct sequence, count), count,
                           timelines->commit_count };

    analysis.members = ARENA_ARRAY(scratch, struct member, count);
    for (size_t m = 0; m < count; m++) {
        struct member *member = &analysis.members[m];

        member->trend = &trends[m];
        member->logs = log_series_of(scratch, &timelines->items[m], timelines->host_count);
        panel.sequences[m] = member->logs.sequence;
        member->measured = arena_copy(scratch, panel.sequences[m].values, panel.sequences[m].count,
                                      sizeof(double));
    }

    struct common_trend common = stats_remove_shared_noise(scratch, &panel);
    struct shifts shifts = stats_shifts(scratch, common.sequence.values, NULL, &common.segments);

    stats_join_creep(&shifts, least_size_of(analysis.members));
    if (common.sequence.count)
        keep_course(&analysis, whole, &common.sequence, &common.segments);
    for (size_t m = 0; m < count; m++)
        find_shifts(&analysis, &analysis.members[m], &common);
    for (size_t i = 0; i < shifts.count; i++)
        attribute_to_suite(&analysis, &shifts.items[i], &common.sequence);
    for (size_t m = 0; m < count; m++)
        add_own_changes(&analysis, &analysis.members[m]);
    arena_release(scratch);
    return analysis.changes;
}
