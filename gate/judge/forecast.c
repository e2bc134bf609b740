#include "gate/judge/forecast.h"

#include <math.h>

#include "gate/judge/pace.h"

/* A commit's weight falls by a factor of e for each unit of distance. These are its parts. */
static const double per_mismatch = 5; /* for each usual deviation by which the others differ */
static const double largest_mismatch = 8;
static const double per_pace = 8;
static const double per_log_age = 0.35;
static const double for_another_cpu = 3;

/* Answers further than this many usual deviations from the forecast lose their say in it. */
static const double outlying = 3;
enum { REFINEMENTS = 4 };

/* Mismatches are summed as integers, so that the order of the series cannot change the sum. */
static const double mismatch_quantum = 1.0 / (1 << 24);

/* A past commit beside the run under test. */
struct likeness {
    struct pace pace;
    size_t shared; /* timed series that both have */
    int64_t mismatch;
    double age_distance;
};

struct answers {
    double *excesses;
    double *weights;
    size_t count;
};

static int64_t mismatch_of(double change, const struct pace *pace, const struct history *history)
{
    double mismatch = fabs(change - pace->median) / history->corrected.usual;

    return (int64_t)((mismatch < largest_mismatch ? mismatch : largest_mismatch) /
                     mismatch_quantum);
}

static struct likeness compare_with(const struct tracks *tracks, const struct histories *histories,
                                    size_t run, size_t commit, double *changes, double *work)
{
    double age = (double)(tracks->commit_count - commit);
    struct likeness out = { .age_distance = per_log_age * log(age) };

    for (size_t i = 0; i < tracks->count; i++) {
        const struct track *track = &tracks->items[i];

        changes[i] =
            track->timed ? track->head_scores[run] - histories->items[i].levelled[commit] : NAN;
    }
    out.shared = copy_known(changes, tracks->count, work);
    out.pace = pace_of(work, out.shared);
    for (size_t i = 0; i < tracks->count; i++)
        if (!isnan(changes[i]))
            out.mismatch += mismatch_of(changes[i], &out.pace, &histories->items[i]);
    return out;
}

/* How unlike the run a commit is, leaving aside the series that changed by `change`. */
static double unlikeness(const struct likeness *likeness, double change,
                         const struct history *history)
{
    if (likeness->shared < 2)
        return 0;
    double others = (double)(likeness->shared - 1);
    double mismatch = (double)(likeness->mismatch - mismatch_of(change, &likeness->pace, history)) *
                      mismatch_quantum / others;

    /* A few series resemble each other by chance, so their word counts for less. */
    return (per_mismatch * mismatch + per_pace * fabs(likeness->pace.median)) /
           (1 + 1 / sqrt(others));
}

static void collect_answers(const struct tracks *tracks, const struct track *track,
                            const struct history *history, const struct likeness *likenesses,
                            size_t run, struct answers *answers)
{
    const char *cpu_model = track->series->head[run]->host->cpu_model;

    answers->count = 0;
    for (size_t commit = 0; commit <= track->parent; commit++) {
        const struct likeness *likeness = &likenesses[commit];
        double change = track->head_scores[run] - history->levelled[commit];
        double distance = likeness->age_distance;

        if (isnan(change))
            continue;
        if (track->timed) {
            distance += unlikeness(likeness, change, history);
            if (history->is_paced)
                change -= pace_without(&likeness->pace, change);
            if (!text_equal(cpu_model, tracks->cpu_models[commit]))
                distance += for_another_cpu;
        }
        answers->excesses[answers->count] = change;
        answers->weights[answers->count++] = distance;
    }
    double nearest = INFINITY;

    for (size_t i = 0; i < answers->count; i++)
        if (answers->weights[i] < nearest)
            nearest = answers->weights[i];
    for (size_t i = 0; i < answers->count; i++)
        answers->weights[i] = exp(nearest - answers->weights[i]);
}

/* The weighted mean of the answers, with those beyond `reach` from `centre` fading out. */
static double mean_around(const struct answers *answers, double centre, double reach)
{
    double sum = 0;
    double total = 0;

    for (size_t i = 0; i < answers->count; i++) {
        double offset = answers->excesses[i] - centre;
        double weight = answers->weights[i] / (1 + offset * offset / (reach * reach));

        sum += weight * offset;
        total += weight;
    }
    return total > 0 ? centre + sum / total : centre;
}

static struct forecast weigh(const struct answers *answers, const struct history *history)
{
    double excess = mean_around(answers, 0, INFINITY);
    double distances = 0;
    double total = 0;

    for (int i = 0; i < REFINEMENTS; i++)
        excess = mean_around(answers, excess, outlying * history->corrected.usual);
    for (size_t i = 0; i < answers->count; i++) {
        distances += answers->weights[i] * fabs(answers->excesses[i] - excess);
        total += answers->weights[i];
    }
    return (struct forecast){ .excess = excess,
                              .parent_excess = excess - answers->excesses[answers->count - 1],
                              .disagreement = distances / total * sqrt(M_PI / 2) };
}

struct forecast *forecast_run(struct arena *arena, const struct tracks *tracks,
                              const struct histories *histories, size_t run)
{
    struct forecast *forecasts = ARENA_ARRAY(arena, struct forecast, tracks->count);
    struct likeness *likenesses = ARENA_ARRAY(arena, struct likeness, tracks->commit_count);
    double *changes = ARENA_ARRAY(arena, double, tracks->count);
    double *work = ARENA_ARRAY(arena, double, tracks->count);
    struct answers answers = { .excesses = ARENA_ARRAY(arena, double, tracks->commit_count),
                               .weights = ARENA_ARRAY(arena, double, tracks->commit_count) };

    for (size_t commit = 0; commit < tracks->commit_count; commit++)
        likenesses[commit] = compare_with(tracks, histories, run, commit, changes, work);
    for (size_t i = 0; i < tracks->count; i++) {
        const struct track *track = &tracks->items[i];

        forecasts[i].excess = NAN;
        if (track->commits == 0 || !track->series->head[run])
            continue;
        collect_answers(tracks, track, &histories->items[i], likenesses, run, &answers);
        forecasts[i] = weigh(&answers, &histories->items[i]);
        forecasts[i].paced =
            histories->items[i].is_paced && likenesses[track->parent].shared >= PACE_QUORUM;
    }
    return forecasts;
}
