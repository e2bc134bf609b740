#include "gate/judge/history.h"

#include <math.h>

#include "gate/judge/pace.h"
#include "stats/descriptive.h"

enum {
    LEVEL_COMMITS = 10, /* the latest commits, whose median is the level */
    STEP_COMMITS = 5,   /* a step is seen in this many commits on either side */
    SPREAD_RUNS = 30,
    STRAY_COMMITS = 50, /* strays are counted in this many of the latest commits */
    FAMILIAR_STRAYS = 3
};

/* Two quantiles of a move's size, and what they are in deviations of normal noise. */
static const double usual_share = 0.75;
static const double usual_in_deviations = 1.63;
static const double rare_share = 0.93;
static const double rare_in_deviations = 2.56;

/* Of the series' largest moves, the quantile that speaks for the suite. */
static const double large_move_share = 0.8;

/* The smaller moves stay within a mode. Strays that keep landing far beyond them are another. */
static const double within_mode_share = 0.3;
static const double mode_apart = 10;
static const double mode_width = 3;
/* A series this much steadier as measured than corrected does not follow the runner. */
static const double steadier_uncorrected = 0.75;

/* No time is steadier than this, whatever its history has happened to show. */
static const double steadiest_time = 0.003;
/* A step is at least this many usual deviations, or fewer if it comes close to a doubling. */
static const double least_step = 12;
static const double least_large_step = 5;
static const double large_step = 0.55;
/* One that is too new to have lasted must also be this many times any move before it. */
static const double least_new_step = 1.5;

/* A series without its gaps, and room to work on it. */
struct course {
    size_t count;
    size_t *commits;
    double *scores;
    double *steps; /* the real step that each entry took from the one before; mostly 0 */
    double *work;
};

double row_spread(const struct row *row)
{
    return row && row->value != 0 ? row->stddev / fabs(row->value) : NAN;
}

static struct pace *paces_between_commits(struct arena *arena, const struct tracks *tracks)
{
    struct pace *paces = ARENA_ARRAY(arena, struct pace, tracks->commit_count);
    double *changes = ARENA_ARRAY(arena, double, tracks->count);

    for (size_t commit = 1; commit < tracks->commit_count; commit++) {
        size_t count = 0;

        for (size_t i = 0; i < tracks->count; i++) {
            const struct track *track = &tracks->items[i];

            changes[count] = track->scores[commit] - track->scores[commit - 1];
            count += track->timed && !isnan(changes[count]);
        }
        paces[commit] = pace_of(changes, count);
    }
    return paces;
}

/* Takes the runner's pace out, unless `paces` is NULL. */
static void follow(const struct track *track, const struct pace *paces, struct course *course)
{
    double runner = 0;

    course->count = 0;
    for (size_t commit = 0; commit <= track->parent; commit++) {
        if (paces && commit > 0)
            runner +=
                pace_without(&paces[commit], track->scores[commit] - track->scores[commit - 1]);
        if (isnan(track->scores[commit]))
            continue;
        course->commits[course->count] = commit;
        course->steps[course->count] = 0;
        course->scores[course->count++] = track->scores[commit] - runner;
    }
}

static double move_size(const struct course *course, size_t at)
{
    return fabs(course->scores[at] - course->scores[at - 1]);
}

/* A quantile of the moves that come before the entry `end`, steps apart; 0 without any. */
static double move_quantile(const struct course *course, size_t end, double share)
{
    size_t count = 0;

    for (size_t at = 1; at < end; at++)
        if (course->steps[at] == 0)
            course->work[count++] = move_size(course, at);
    return count > 0 ? stats_select_quantile(course->work, count, share) : 0;
}

/* The size of the step at an entry, if all the entries just after it lie clear of those before. */
static double clear_step(const struct course *course, size_t at)
{
    size_t before = at < STEP_COMMITS ? at : STEP_COMMITS;
    size_t after = course->count - at < STEP_COMMITS ? course->count - at : STEP_COMMITS;
    double *old = course->work;
    double *new = old + before;

    copy_known(course->scores + at - before, before + after, old);
    stats_sort(old, before);
    stats_sort(new, after);
    double step = stats_median(new, after) - stats_median(old, before);
    double gap = step > 0 ? new[0] - old[before - 1] : old[0] - new[after - 1];

    return gap > fabs(step) / 2 ? step : 0;
}

/* Moves everything before each real step to the level after it, and gives the last step's entry. */
static size_t take_out_steps(const struct track *track, struct course *course, double usual)
{
    double least = fmin(least_step * usual, fmax(least_large_step * usual, large_step));
    size_t last = 0;

    for (size_t at = 1; at < course->count; at++) {
        if (move_size(course, at) < least / 2)
            continue;
        double step = clear_step(course, at);
        size_t since = course->count - at;
        /* One run may be a stray; a second commit or a second run of the parent is a witness. */
        bool witnessed = since > 1 || track->parent_range < fabs(step) / 2;

        if (fabs(step) < least || !witnessed ||
            (since < STEP_COMMITS && fabs(step) < least_new_step * move_quantile(course, at, 1)))
            continue;
        for (size_t i = 0; i < at; i++)
            course->scores[i] += step;
        course->steps[at] = step;
        last = at;
    }
    return last;
}

/* How far an entry lies above both its neighbours; negative when it does not. */
static double stray_at(const struct course *course, size_t at)
{
    const double *score = &course->scores[at];

    return *score - (score[-1] > score[1] ? score[-1] : score[1]);
}

static void learn_strays(const struct course *course, struct habit *habit)
{
    size_t recent = 0;

    for (size_t at = 1; at + 1 < course->count; at++) {
        double stray = stray_at(course, at);

        if (stray > habit->worst)
            habit->worst = stray;
        if (stray > 0 && at + STRAY_COMMITS >= course->count)
            course->work[recent++] = stray;
    }
    stats_sort(course->work, recent);
    double familiar = recent >= FAMILIAR_STRAYS ? course->work[recent - FAMILIAR_STRAYS] : 0;
    double within_mode = habit->floor + move_quantile(course, course->count, within_mode_share);

    if (familiar > mode_apart * within_mode)
        habit->slow_mode = familiar + mode_width * within_mode;
}

static struct habit learn_habit(const struct track *track, struct course *course)
{
    /* Counts can be far steadier than times, and a policy that asks for small changes knows it. */
    double floor = track->series->follows_runner
                       ? steadiest_time
                       : fmin(steadiest_time, (track->series->smallest_ratio - 1) / 10 + 1e-9);
    double typical_move = move_quantile(course, course->count, 0.5);
    struct habit habit = { .floor = floor,
                           .usual = floor + move_quantile(course, course->count, usual_share) /
                                                usual_in_deviations };
    /* Among few moves a step is itself the upper quartile, and would hide behind it. */
    size_t last_step = take_out_steps(
        track, course, course->count > LEVEL_COMMITS ? habit.usual : floor + typical_move);

    if (last_step > 0)
        habit.usual =
            floor + move_quantile(course, course->count, usual_share) / usual_in_deviations;
    habit.settled = course->commits[last_step];
    habit.rare = floor + move_quantile(course, course->count, rare_share) / rare_in_deviations;
    learn_strays(course, &habit);
    return habit;
}

static void learn_level(const struct track *track, double *work, struct history *history)
{
    size_t first = history->measured.settled > history->corrected.settled
                       ? history->measured.settled
                       : history->corrected.settled;

    if (track->exact)
        first = track->parent;
    size_t known = copy_known(track->values + first, track->parent + 1 - first, work);

    history->level_commits = known < LEVEL_COMMITS ? known : LEVEL_COMMITS;
    history->level =
        stats_select_median(work + known - history->level_commits, history->level_commits);
}

static double learn_spread(const struct track *track, size_t run_count, double *work)
{
    size_t count = 0;

    for (size_t run = run_count; run > 0 && count < SPREAD_RUNS; run--) {
        work[count] = row_spread(track->series->past[run - 1]);
        if (!isnan(work[count]))
            count++;
    }
    return stats_select_median(work, count);
}

static void level_scores(const struct track *track, const struct course *course,
                         struct history *history)
{
    double steps = 0;

    for (size_t at = course->count; at-- > 0;) {
        size_t commit = course->commits[at];

        history->levelled[commit] += steps;
        steps += course->steps[at];
        /* A value that repeats exactly says more about the clock than about the noise. */
        if (at > 0 && course->steps[at] == 0)
            history->moves +=
                track->values[commit] == track->values[course->commits[at - 1]] ? 0.5 : 1;
    }
}

static double deviation_of(const struct habit *habit)
{
    return sqrt(habit->usual * habit->rare);
}

static void note_strays(const struct course *course, double deviation, double *strays)
{
    for (size_t at = 1; at + 1 < course->count; at++) {
        double stray = stray_at(course, at) / deviation;

        if (stray > strays[course->commits[at]])
            strays[course->commits[at]] = stray;
    }
}

static void summarise_strays(double *strays, size_t commit_count, struct histories *out)
{
    size_t inner = commit_count > 2 ? commit_count - 2 : 0;
    size_t recent = inner < STRAY_COMMITS ? inner : STRAY_COMMITS;

    if (inner == 0)
        return;
    out->common_stray = stats_select_quantile(strays + 1 + inner - recent, recent, 0.8);
    out->worst_stray = stats_select_quantile(strays + 1, inner, 1);
}

struct histories histories_learn(struct arena *arena, const struct tracks *tracks)
{
    size_t commits = tracks->commit_count;
    struct histories out = { .items = ARENA_ARRAY(arena, struct history, tracks->count) };
    const struct pace *paces = paces_between_commits(arena, tracks);
    struct course course = { .commits = ARENA_ARRAY(arena, size_t, commits),
                             .scores = ARENA_ARRAY(arena, double, commits),
                             .steps = ARENA_ARRAY(arena, double, commits),
                             .work = ARENA_ARRAY(arena, double, tracks->suite->past_count) };
    double *strays = ARENA_ARRAY(arena, double, commits);
    double *deviations = ARENA_ARRAY(arena, double, tracks->count);
    double *largest = ARENA_ARRAY(arena, double, tracks->count);
    size_t timed = 0;

    for (size_t i = 0; i < tracks->count; i++) {
        const struct track *track = &tracks->items[i];
        struct history *history = &out.items[i];

        if (track->commits == 0)
            continue;
        follow(track, NULL, &course);
        history->measured = history->corrected = learn_habit(track, &course);
        if (track->timed) {
            follow(track, paces, &course);
            history->corrected = learn_habit(track, &course);
            history->is_paced = deviation_of(&history->measured) >
                                steadier_uncorrected * deviation_of(&history->corrected);
            if (!history->is_paced) {
                follow(track, NULL, &course);
                history->corrected = learn_habit(track, &course);
            }
            largest[timed] = move_quantile(&course, course.count, 1);
            deviations[timed] = deviation_of(&history->corrected);
            note_strays(&course, deviations[timed++], strays);
        }
        history->levelled = arena_copy(arena, track->scores, commits, sizeof(double));
        level_scores(track, &course, history);
        learn_level(track, course.work, history);
        history->spread = learn_spread(track, tracks->suite->past_count, course.work);
    }
    out.typical = stats_select_median(deviations, timed);
    out.large_move = timed > 0 ? stats_select_quantile(largest, timed, large_move_share) : 0;
    summarise_strays(strays, commits, &out);
    return out;
}
