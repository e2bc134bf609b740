#include "gate/judge/course.h"

#include <math.h>

#include "stats/descriptive.h"

enum {
    STEP_COMMITS = 5, /* a step is seen in this many commits on either side */
    FEW_COMMITS = 10,
    FAMILIAR_STRAYS = 3,
    DRIFT_MOVES = 8,
    ACCIDENT_COMMITS = 30 /* among more, two moves fall beyond the quantiles by themselves */
};

/* Two quantiles of a move's size, and what they are in deviations of normal noise. */
static const double usual_share = 0.75;
static const double usual_in_deviations = 1.63;
static const double rare_share = 0.93;
static const double rare_in_deviations = 2.56;

/* The smaller moves stay within a mode. Strays that keep landing far beyond them are another. */
static const double within_mode_share = 0.3;
static const double mode_apart = 10;
static const double mode_width = 3;

/* No time is steadier than this, whatever its history has happened to show. */
static const double steadiest_time = 0.003;
/* A step is at least this many usual deviations, or fewer if it comes close to a doubling. */
static const double least_step = 12;
static const double least_large_step = 5;
static const double large_step = 0.55;
/* One that is too new to have lasted must also be this many times any move before it. */
static const double least_new_step = 1.5;
static const double least_accident = 0.4;
/* In a drift, this share of the way travelled is progress, and no one move makes much of it. */
static const double drift_progress = 0.8;
static const double drift_largest_move = 1.0 / 3;

void course_follow(const struct track *track, const struct pace *paces, struct course *course)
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

double course_move_quantile(const struct course *course, size_t end, double share)
{
    size_t count = 0;

    for (size_t at = 1; at < end; at++)
        if (course->steps[at] == 0)
            course->work[count++] = move_size(course, at);
    return count > 0 ? stats_select_quantile(course->work, count, share) : 0;
}

static bool lies_clear(double score, double edge, double step)
{
    return (score - edge) / step > 0.5;
}

/*
 * The size of the step at an entry, if the entries just after it lie clear of those before. One of
 * them may have gone back for a commit, as when a revert is itself reverted, but not the newest.
 */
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
    double edge = step > 0 ? old[before - 1] : old[0];
    size_t relapses = 0;

    if (step == 0 || !lies_clear(course->scores[at], edge, step) ||
        (at + after == course->count && !lies_clear(course->scores[at + after - 1], edge, step)))
        return 0;
    for (size_t i = 0; i < after; i++)
        relapses += !lies_clear(new[i], edge, step);
    return relapses <= (after >= STEP_COMMITS - 1 ? 1 : 0) ? step : 0;
}

/* The least change that stands far out from a usual deviation. */
static double far_beyond(double usual)
{
    return fmin(least_step * usual, fmax(least_large_step * usual, large_step));
}

/* The median move, leaving aside some of the largest. */
static double typical_move(const struct course *course, size_t left_aside)
{
    double ranks = (double)course->count - 2;
    double share = ranks > 0 ? fmax(1 - (double)left_aside / ranks, 0) / 2 : 0;

    return course_move_quantile(course, course->count, share);
}

/* Moves everything before a step to the level after it. */
static void take_out(struct course *course, size_t at, double step)
{
    for (size_t i = 0; i < at; i++)
        course->scores[i] += step;
    course->steps[at] += step;
}

static void take_out_steps(const struct track *track, struct course *course, double usual)
{
    double least = far_beyond(usual);

    for (size_t at = 1; at < course->count; at++) {
        if (move_size(course, at) < least / 2)
            continue;
        double step = clear_step(course, at);
        size_t since = course->count - at;
        /* One run may be a stray; a second commit or a second run of the parent is a witness. */
        bool witnessed = since > 1 || track->parent_range < fabs(step) / 2;

        if (fabs(step) < least || !witnessed ||
            (since < STEP_COMMITS &&
             fabs(step) < least_new_step * course_move_quantile(course, at, 1)))
            continue;
        take_out(course, at, step);
    }
}

static bool ends_a_drift(const struct course *course, size_t end, double usual)
{
    double progress = fabs(course->scores[end] - course->scores[end - DRIFT_MOVES]);
    double way = 0;

    if (progress < least_large_step * usual)
        return false;
    for (size_t at = end; at > end - DRIFT_MOVES; at--) {
        if (move_size(course, at) > drift_largest_move * progress)
            return false;
        way += move_size(course, at);
    }
    return progress > drift_progress * way;
}

/* Noise goes back and forth, so small moves that keep to one direction are each a real step. */
static void take_out_drifts(struct course *course, double usual)
{
    size_t drifting = 0;

    for (size_t at = course->count - 1; at > 0; at--) {
        if (at >= DRIFT_MOVES && ends_a_drift(course, at, usual))
            drifting = DRIFT_MOVES;
        if (drifting == 0)
            continue;
        take_out(course, at, course->scores[at] - course->scores[at - 1]);
        drifting--;
    }
}

/* One wild commit is an accident, but its two moves would pass for a short history's habit. */
static void take_out_accident(struct course *course, double floor)
{
    double *scores = course->scores;
    double furthest = 0;
    size_t wildest = 0;

    if (course->count < 4 || course->count > ACCIDENT_COMMITS)
        return;
    for (size_t at = 1; at + 1 < course->count; at++) {
        double out =
            fmax(course_stray(course, at), fmin(scores[at - 1], scores[at + 1]) - scores[at]);

        if (out > furthest) {
            furthest = out;
            wildest = at;
        }
    }
    if (furthest > fmax(least_accident, far_beyond(floor + typical_move(course, 2))))
        scores[wildest] = (scores[wildest - 1] + scores[wildest + 1]) / 2;
}

double course_stray(const struct course *course, size_t at)
{
    const double *score = &course->scores[at];

    return *score - (score[-1] > score[1] ? score[-1] : score[1]);
}

static void learn_strays(const struct course *course, struct habit *habit)
{
    size_t recent = 0;

    for (size_t at = 1; at + 1 < course->count; at++) {
        double stray = course_stray(course, at);

        if (stray > habit->worst)
            habit->worst = stray;
        if (stray > 0 && at + STRAY_COMMITS >= course->count)
            course->work[recent++] = stray;
    }
    stats_sort(course->work, recent);
    double familiar = recent >= FAMILIAR_STRAYS ? course->work[recent - FAMILIAR_STRAYS] : 0;
    double within_mode =
        habit->floor + course_move_quantile(course, course->count, within_mode_share);

    if (familiar > mode_apart * within_mode)
        habit->slow_mode = familiar + mode_width * within_mode;
}

static double usual_deviation(const struct course *course)
{
    return course_move_quantile(course, course->count, usual_share) / usual_in_deviations;
}

struct habit course_habit(const struct track *track, struct course *course)
{
    /* Counts can be far steadier than times, and a policy that asks for small changes knows it. */
    double floor = track->series->follows_runner
                       ? steadiest_time
                       : fmin(steadiest_time, (track->series->smallest_ratio - 1) / 10 + 1e-9);
    struct habit habit = { .floor = floor };
    /* Among few moves a step is itself the upper quartile, and would hide behind it. */
    double usual =
        floor + (course->count > FEW_COMMITS ? usual_deviation(course) : typical_move(course, 1));

    take_out_steps(track, course, usual);
    take_out_drifts(course, usual);
    learn_strays(course, &habit);
    take_out_accident(course, floor);
    habit.usual = floor + usual_deviation(course);
    habit.rare =
        floor + course_move_quantile(course, course->count, rare_share) / rare_in_deviations;
    habit.before_parent = course_move_quantile(course, course->count - 1, 1);
    for (size_t at = 0; at < course->count; at++)
        if (at == 0 || course->steps[at] != 0)
            habit.settled = course->commits[at];
    return habit;
}
