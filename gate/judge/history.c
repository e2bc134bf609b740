#include "gate/judge/history.h"

#include <math.h>

#include "stats/descriptive.h"

enum {
    LEVEL_COMMITS = 10, /* the latest commits, whose median is the level */
    SPREAD_RUNS = 30,
    PACED_UNTIL_COMMITS = 10, /* fewer cannot show that a series does not follow the runner */
    MOST_MOVES_FROM_REPEATS = 6
};

/* Of the series' largest moves, the quantile that speaks for the suite. */
static const double large_move_share = 0.8;

/* A series this much steadier as measured than corrected does not follow the runner. */
static const double steadier_uncorrected = 0.75;

/* Of the commits' worst strays, the quantile that is common. */
static const double common_stray_share = 0.8;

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

static double *level_scores(struct arena *arena, const struct track *track, size_t commit_count,
                            const struct course *course)
{
    double *levelled = arena_copy(arena, track->scores, commit_count, sizeof(double));
    double steps = 0;

    for (size_t at = course->count; at-- > 0;) {
        levelled[course->commits[at]] += steps;
        steps += course->steps[at];
    }
    return levelled;
}

/* A value that repeats exactly says more about the clock than about the noise. */
static double count_moves(const struct track *track, const struct course *course)
{
    double moves = 0;
    double repeats = 0;

    for (size_t at = 1; at < course->count; at++) {
        if (track->values[course->commits[at]] == track->values[course->commits[at - 1]])
            repeats++;
        else if (course->steps[at] == 0)
            moves++;
    }
    return moves + fmin(repeats / 2, MOST_MOVES_FROM_REPEATS);
}

static double deviation_of(const struct habit *habit)
{
    return sqrt(habit->usual * habit->rare);
}

static void note_strays(const struct course *course, double deviation, double *strays)
{
    for (size_t at = 1; at + 1 < course->count; at++) {
        double stray = course_stray(course, at) / deviation;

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
    out->common_stray =
        stats_select_quantile(strays + 1 + inner - recent, recent, common_stray_share);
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
        course_follow(track, NULL, &course);
        history->measured = history->corrected = course_habit(track, &course);
        if (track->timed) {
            course_follow(track, paces, &course);
            history->corrected = course_habit(track, &course);
            history->is_paced = track->commits < PACED_UNTIL_COMMITS ||
                                deviation_of(&history->measured) >
                                    steadier_uncorrected * deviation_of(&history->corrected);
            if (!history->is_paced) {
                course_follow(track, NULL, &course);
                history->corrected = course_habit(track, &course);
            }
            largest[timed] = course_move_quantile(&course, course.count, 1);
            deviations[timed] = deviation_of(&history->corrected);
            note_strays(&course, deviations[timed++], strays);
        }
        history->levelled = level_scores(arena, track, commits, &course);
        history->moves = count_moves(track, &course);
        learn_level(track, course.work, history);
        history->spread = learn_spread(track, tracks->suite->past_count, course.work);
    }
    out.typical = stats_select_median(deviations, timed);
    out.large_move = timed > 0 ? stats_select_quantile(largest, timed, large_move_share) : 0;
    summarise_strays(strays, commits, &out);
    return out;
}
