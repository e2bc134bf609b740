#include "gate/judge/course.h"

#include <math.h>

#include "stats/descriptive.h"

enum {
    STEP_COMMITS = 5, /* a step is seen in this many commits on either side */
    FEW_COMMITS = 10,
    FAMILIAR_STRAYS = 3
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
            (since < STEP_COMMITS &&
             fabs(step) < least_new_step * course_move_quantile(course, at, 1)))
            continue;
        for (size_t i = 0; i < at; i++)
            course->scores[i] += step;
        course->steps[at] = step;
        last = at;
    }
    return last;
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

struct habit course_habit(const struct track *track, struct course *course)
{
    /* Counts can be far steadier than times, and a policy that asks for small changes knows it. */
    double floor = track->series->follows_runner
                       ? steadiest_time
                       : fmin(steadiest_time, (track->series->smallest_ratio - 1) / 10 + 1e-9);
    double typical_move = course_move_quantile(course, course->count, 0.5);
    struct habit habit = { .floor = floor,
                           .usual =
                               floor + course_move_quantile(course, course->count, usual_share) /
                                           usual_in_deviations };
    /* Among few moves a step is itself the upper quartile, and would hide behind it. */
    size_t last_step = take_out_steps(
        track, course, course->count > FEW_COMMITS ? habit.usual : floor + typical_move);

    if (last_step > 0)
        habit.usual =
            floor + course_move_quantile(course, course->count, usual_share) / usual_in_deviations;
    habit.settled = course->commits[last_step];
    habit.rare =
        floor + course_move_quantile(course, course->count, rare_share) / rare_in_deviations;
    learn_strays(course, &habit);
    return habit;
}
