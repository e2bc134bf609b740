#include "gate/judge/track.h"

#include <math.h>

#include "base/tick.h"
#include "stats/descriptive.h"

/*
 * An exact series may show a change that is undone at once, a revert, in one commit of this many.
 */
enum { COMMITS_PER_REVERT = 25 };

/* Keeps the squares of scores finite. */
static const double largest_score = 1e50;

size_t copy_known(const double *numbers, size_t count, double *out)
{
    size_t known = 0;

    for (size_t i = 0; i < count; i++)
        if (!isnan(numbers[i]))
            out[known++] = numbers[i];
    return known;
}

double track_score(const struct track *track, double value)
{
    if (track->linear_unit == 0)
        return track->sign * log(value);
    double multiple = value / track->linear_unit;

    return track->sign *
           (fabs(multiple) > largest_score ? copysign(largest_score, value) : multiple);
}

double track_least_change(const struct track *track, double base, enum direction direction)
{
    double ratio = track->series->smallest_ratio;
    double absolute = track->series->smallest_absolute;

    if (track->linear_unit > 0)
        return fmax((ratio - 1) * fabs(base), absolute) / track->linear_unit;
    double reached = base + track->sign * toward(direction, absolute);

    return reached > 0 ? fmax(log(ratio), fabs(log(reached / base))) : INFINITY;
}

double track_rounding(const struct track *track, double base, double head)
{
    if (track->linear_unit > 0)
        return track->tick / track->linear_unit;
    double half = track->tick / 2;
    double low = fmin(base, head);
    double high = fmax(fmax(base, head), track->tick);

    return log1p(half / low) - log1p(-half / high);
}

bool track_is_worse_by(const struct track *track, double value, double level, double times)
{
    double change = track_score(track, value) - track_score(track, level);

    if (level <= 0 || change < track_least_change(track, level, SLOWER))
        return false;
    /* Within a few ticks, the clock's rounding can make a doubling by itself. */
    if (fabs(value - level) < 3 * track->tick)
        return false;
    return (track->sign > 0 ? value / level : level / fmax(value, 0)) >= times;
}

/* Where each commit's runs begin, and last where they all end. */
static size_t *find_commits(struct arena *arena, const struct suite *suite, size_t *count)
{
    size_t *starts = ARENA_ARRAY(arena, size_t, suite->past_count + 1);

    *count = 0;
    for (size_t i = 0; i < suite->past_count; i++) {
        const char *sha = suite->past_runs[i]->sha;

        if (i == 0 || !sha || !text_equal(sha, suite->past_runs[i - 1]->sha))
            starts[(*count)++] = i;
    }
    starts[*count] = suite->past_count;
    return starts;
}

static size_t copy_values(const struct row **rows, size_t count, double *out)
{
    size_t known = 0;

    for (size_t i = 0; i < count; i++)
        if (rows[i])
            out[known++] = rows[i]->value;
    return known;
}

static double choose_linear_unit(const struct suite *suite, const struct suite_series *series,
                                 double *work)
{
    size_t past = copy_values(series->past, suite->past_count, work);
    size_t count = past + copy_values(series->head, suite->head_count, work + past);
    double largest = 0;
    bool positive = true;

    for (size_t i = 0; i < count; i++) {
        positive = positive && work[i] > 0;
        if (fabs(work[i]) > largest)
            largest = fabs(work[i]);
    }
    if (positive)
        return 0;
    if (past > 0 && work[past - 1] != 0)
        return fabs(work[past - 1]);
    return largest > 0 ? largest : 1;
}

static void read_past(struct track *track, const size_t *starts, size_t commit_count, double *work)
{
    double squares = 0;

    for (size_t commit = 0; commit < commit_count; commit++) {
        size_t runs = copy_values(track->series->past + starts[commit],
                                  starts[commit + 1] - starts[commit], work);

        track->values[commit] = runs == 1 ? work[0] : stats_select_median(work, runs);
        track->scores[commit] = track_score(track, track->values[commit]);
        if (runs == 0)
            continue;
        track->commits++;
        track->runs += runs;
        track->parent = commit;
        track->parent_range = INFINITY;
        if (runs == 1)
            continue;
        for (size_t i = 0; i < runs; i++)
            work[i] = track_score(track, work[i]);
        stats_sort(work, runs);
        track->parent_range = work[runs - 1] - work[0];
        squares += pow(stats_stddev(work, runs), 2) * (double)(runs - 1);
    }
    if (track->runs > track->commits)
        track->repeat_noise = sqrt(squares / (double)(track->runs - track->commits));
}

static void read_head(struct track *track, size_t head_count)
{
    for (size_t run = 0; run < head_count; run++) {
        const struct row *row = track->series->head[run];

        track->head_values[run] = row ? row->value : NAN;
        track->head_scores[run] = track_score(track, track->head_values[run]);
        track->head_runs += row != NULL;
    }
    for (size_t run = head_count; !track->newest; run--)
        track->newest = track->series->head[run - 1];
}

/* Harnesses count allocations, where they only sample other uses of memory. */
static bool is_counted(const struct row *row)
{
    return text_starts_with(row->metric, "alloc") && !(row->stddev > 0);
}

/* Whether the history stands still between its steps. A time that does so is just lucky. */
static bool is_exact(const struct track *track, size_t commit_count, double *work)
{
    if (track->series->follows_runner || track->repeat_noise > 0)
        return false;
    size_t count = copy_known(track->values, commit_count, work);
    size_t repeats = track->runs - track->commits;
    size_t changes = 0;
    size_t reverts = 0;

    for (size_t i = 1; i < count; i++) {
        repeats += work[i] == work[i - 1];
        changes += work[i] != work[i - 1];
        reverts += i > 1 && work[i] != work[i - 1] && work[i] == work[i - 2];
    }
    if (is_counted(track->newest))
        repeats++;
    return repeats > 0 && changes <= repeats && reverts <= count / COMMITS_PER_REVERT;
}

static const char *cpu_model_of(const struct suite *suite, size_t run)
{
    for (size_t i = 0; i < suite->count; i++)
        if (suite->series[i].past[run])
            return suite->series[i].past[run]->host->cpu_model;
    return NULL;
}

struct tracks tracks_read(struct arena *arena, const struct suite *suite)
{
    struct tracks tracks = { .suite = suite,
                             .items = ARENA_ARRAY(arena, struct track, suite->count),
                             .count = suite->count };
    const size_t *starts = find_commits(arena, suite, &tracks.commit_count);
    double *work = ARENA_ARRAY(arena, double, suite->past_count + suite->head_count);

    tracks.cpu_models = ARENA_ARRAY(arena, const char *, tracks.commit_count);
    for (size_t commit = 0; commit < tracks.commit_count; commit++)
        tracks.cpu_models[commit] = cpu_model_of(suite, starts[commit]);
    for (size_t i = 0; i < suite->count; i++) {
        const struct suite_series *series = &suite->series[i];
        struct track *track = &tracks.items[i];

        *track = (struct track){ .series = series,
                                 .sign = series->better == BETTER_LOWER ? 1 : -1,
                                 .linear_unit = choose_linear_unit(suite, series, work),
                                 .values = ARENA_ARRAY(arena, double, tracks.commit_count),
                                 .scores = ARENA_ARRAY(arena, double, tracks.commit_count),
                                 .head_values = ARENA_ARRAY(arena, double, suite->head_count),
                                 .head_scores = ARENA_ARRAY(arena, double, suite->head_count) };
        read_past(track, starts, tracks.commit_count, work);
        read_head(track, suite->head_count);
        track->tick = row_tick(track->newest);
        track->exact = is_exact(track, tracks.commit_count, work);
        track->timed = series->follows_runner && track->linear_unit == 0 && track->commits > 0;
    }
    return tracks;
}
