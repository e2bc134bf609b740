#include "stats/history.h"

#include <math.h>

#include "stats/student.h"

static const double common_outlier_share = 0.8;
static const double runner_tail_share = 0.96;

enum { VISITS_TO_A_MODE = 3 };

/* The runs of one commit in one sequence. */
struct point {
    size_t commit;
    size_t job; /* of its first run */
    size_t runs;
    double median;
    double low;
    double high;
    double step; /* from the point before; mostly 0 */
};

/* One series, or the runner, without its gaps. Each array has room for every past run. */
struct sequence {
    const struct suite_history *suite;
    double *scores;
    struct point *points;
    size_t count;
    double *work;
    double *moves; /* those between jobs, as noise_of leaves them */
    size_t move_count;
};

double stats_commit_score(const struct suite_history *suite, const double *scores, size_t commit,
                          double *work)
{
    size_t count = 0;

    for (size_t run = suite->commit_starts[commit]; run < suite->commit_starts[commit + 1]; run++)
        if (!isnan(scores[run]))
            work[count++] = scores[run];
    return count == 1 ? work[0] : stats_select_median(work, count);
}

struct runner_change stats_runner_change(double *changes, size_t count)
{
    if (count < 2)
        return (struct runner_change){ 0 };

    double half_rank = 0.5 / (double)(count - 1);
    double higher = stats_select_quantile(changes, count, 0.5 + half_rank);
    double lower = stats_select_quantile(changes, count, 0.5 - half_rank);
    double median = stats_select_median(changes, count);

    return (struct runner_change){
        median, { higher, count % 2 ? higher + lower - median : median, lower }
    };
}

/* Follows the median change of the timed series from each commit to the runs of the next. */
static void learn_runner(struct arena *scratch, struct suite_history *suite, double *work)
{
    double *before = ARENA_ARRAY(scratch, double, suite->count);
    double *changes = ARENA_ARRAY(scratch, double, suite->count);

    for (size_t commit = 0; commit < suite->commit_count; commit++) {
        size_t previous = commit > 0 ? commit - 1 : 0;
        double start = stats_commit_score(suite, suite->runner, previous, work);

        for (size_t i = 0; i < suite->count; i++)
            before[i] = stats_commit_score(suite, suite->series[i].scores, previous, work);
        for (size_t run = suite->commit_starts[commit]; run < suite->commit_starts[commit + 1];
             run++) {
            size_t count = 0;

            for (size_t i = 0; i < suite->count; i++) {
                changes[count] = suite->series[i].scores[run] - before[i];
                count += suite->series[i].is_timed && !isnan(changes[count]);
            }
            suite->runner[run] =
                start + (count < RUNNER_QUORUM ? 0 : stats_select_median(changes, count));
        }
    }
}

static void find_points(struct sequence *sequence)
{
    const struct suite_history *suite = sequence->suite;

    sequence->count = 0;
    for (size_t commit = 0; commit < suite->commit_count; commit++) {
        size_t first = suite->commit_starts[commit];
        double median = stats_commit_score(suite, sequence->scores, commit, sequence->work);
        struct point point = { commit, suite->jobs[first], 0, median, median, median, 0 };

        for (size_t run = first; run < suite->commit_starts[commit + 1]; run++) {
            if (!isnan(sequence->scores[run]))
                point.runs++;
            point.low = fmin(point.low, sequence->scores[run]);
            point.high = fmax(point.high, sequence->scores[run]);
        }
        if (point.runs > 0)
            sequence->points[sequence->count++] = point;
    }
}

/* Writes the distances of a commit's runs from their mean, scaled to compare with two runs'. */
static size_t moves_within(const struct sequence *sequence, const struct point *point,
                           double *moves)
{
    const size_t *starts = &sequence->suite->commit_starts[point->commit];
    double runs = (double)point->runs;
    size_t count = 0;

    for (size_t run = starts[0]; run < starts[1]; run++)
        if (!isnan(sequence->scores[run]))
            moves[count++] = sequence->scores[run];
    stats_sort(moves, count);

    double mean = stats_mean(moves, count);

    for (size_t i = 0; i < count; i++)
        moves[i] = fabs(moves[i] - mean) * sqrt(2 * runs / (runs - 1));
    return count;
}

/* One job measures on one machine, so its moves can raise the noise but never lower it. */
static struct move_sizes noise_of(struct sequence *sequence, double least)
{
    double *moves = sequence->moves;
    double within_jobs = 0;
    size_t within_count = 0;
    size_t count = 0;
    size_t freedom = 0;
    size_t ties = 0;

    for (size_t at = 0; at < sequence->count; at++) {
        const struct point *point = &sequence->points[at];

        if (point->runs > 1) {
            count += moves_within(sequence, point, moves + count);
            freedom += point->runs - 1;
        } else if (at > 0 && point->step == 0 && point->job == point[-1].job) {
            within_jobs += fabs(point->median - point[-1].median);
            within_count++;
        } else if (at > 0 && point->step == 0) {
            moves[count++] = fabs(point->median - point[-1].median);
            *(moves[count - 1] > 0 ? &freedom : &ties) += 1;
        }
    }
    sequence->move_count = count;
    within_jobs /= fmax((double)within_count, 1);

    stats_sort(moves, count);

    /* One wild commit is an accident, and makes two moves. */
    size_t accidental = 0;

    while (accidental < 2 && accidental + 1 < count &&
           moves[count - 1 - accidental] > EXTREME_DEVIATIONS * (least + moves[(count - 2) / 2]))
        accidental++;

    double mean = fmax(stats_mean(moves, count - accidental), within_jobs);

    /* A value that repeats exactly says more about the clock than about the noise. */
    return (struct move_sizes){
        least + mean, least + (count > 0 ? stats_median(moves, count - accidental) : within_jobs),
        (double)freedom + sqrt((double)ties)
    };
}

/* A rare kind of runner is a kind all the same, so runners are known by their large moves. */
static double tail_deviation(struct sequence *sequence)
{
    /* Steps count here: a few runs in a row on another kind of runner look like two of them. */
    noise_of(sequence, LEAST_NOISE);
    if (sequence->move_count == 0)
        return 0;
    return stats_select_quantile(sequence->moves, sequence->move_count, runner_tail_share) /
           (sqrt(2) * stats_t_critical((1 - runner_tail_share) / 2, INFINITY));
}

/* The runs of `near`, with those of `far` where that takes it to two. */
static struct point two_runs(const struct point *near, const struct point *far)
{
    if (near->runs > 1 || !far)
        return *near;
    return (struct point){ .runs = near->runs + far->runs,
                           .median = near->median / 2 + far->median / 2,
                           .low = fmin(near->low, far->low),
                           .high = fmax(near->high, far->high) };
}

/* A step is a jump far beyond the usual moves that two runs have shown; one may be an outlier. */
static struct move_sizes find_steps(struct sequence *sequence, double least, bool is_exact)
{
    struct point *points = sequence->points;
    double threshold = EXTREME_DEVIATIONS * noise_of(sequence, least).median;

    for (size_t at = 1; at < sequence->count; at++) {
        struct point before = two_runs(&points[at - 1], at > 1 ? &points[at - 2] : NULL);
        struct point after =
            two_runs(&points[at], at + 1 < sequence->count ? &points[at + 1] : NULL);

        if (is_exact)
            points[at].step = points[at].median - points[at - 1].median;
        else if (after.runs > 1 &&
                 fmax(after.low - before.high, before.low - after.high) > threshold)
            points[at].step = after.median - before.median;
    }
    return noise_of(sequence, least);
}

/* The first commit of the level: none before a step, or before the commit `earliest`. */
static size_t level_commit(const struct sequence *sequence, size_t earliest, size_t most_runs)
{
    const struct point *point = &sequence->points[sequence->count - 1];

    for (size_t runs = point->runs; runs < most_runs; runs += point->runs) {
        if (point == sequence->points || point->step != 0 || point[-1].commit < earliest)
            break;
        point--;
    }
    return point->commit;
}

static double recent_step(const struct sequence *sequence)
{
    double sum = 0;

    for (size_t at = 0; at < sequence->count; at++)
        if (sequence->suite->commit_count - sequence->points[at].commit <= LEVEL_RUNS / 2)
            sum += sequence->points[at].step;
    return sum;
}

/* Moves the points, and `scores` with them, to the level after the last step. */
static void remove_steps(struct sequence *sequence, double *scores)
{
    const size_t *starts = sequence->suite->commit_starts;
    double later_steps = 0;

    for (size_t at = sequence->count; at-- > 0;) {
        struct point *point = &sequence->points[at];

        for (size_t run = starts[point->commit]; run < starts[point->commit + 1]; run++)
            scores[run] += later_steps;
        point->median += later_steps;
        later_steps += point->step;
    }
}

/* An outlier is worse than both its neighbours. */
static void learn_outliers(const struct sequence *sequence, struct series_history *series,
                           double *worst_by_commit)
{
    double *extreme = sequence->work;
    size_t count = 0;

    for (size_t at = 1; at + 1 < sequence->count; at++) {
        const struct point *point = &sequence->points[at];
        double outlier = point->median - fmax(point[-1].median, point[1].median);
        double *worst = &worst_by_commit[point->commit];

        if (series->is_timed && outlier / series->noise.mean > *worst)
            *worst = outlier / series->noise.mean;
        if (outlier > fmin(EXTREME_DEVIATIONS * series->noise.median, log(DOUBLING)))
            extreme[count++] = outlier;
    }
    stats_sort(extreme, count);

    size_t visits = (size_t)fmax(VISITS_TO_A_MODE, (double)sequence->count / LEVEL_RUNS);

    series->slow_mode = count >= visits ? extreme[count - visits] : 0;
}

void stats_history(struct arena *arena, struct suite_history *suite)
{
    struct arena scratch = { 0 };
    size_t runs = suite->commit_starts[suite->commit_count];
    double *outliers = ARENA_ARRAY(&scratch, double, suite->commit_count);
    struct sequence sequence = { .suite = suite,
                                 .points = ARENA_ARRAY(&scratch, struct point, runs),
                                 .work = ARENA_ARRAY(&scratch, double, runs),
                                 .moves = ARENA_ARRAY(&scratch, double, runs) };

    suite->runner = ARENA_ARRAY(arena, double, runs);
    learn_runner(&scratch, suite, sequence.work);
    sequence.scores = arena_copy(&scratch, suite->runner, runs, sizeof(double));
    find_points(&sequence);
    suite->runner_noise = LEAST_NOISE + tail_deviation(&sequence);
    find_steps(&sequence, LEAST_NOISE, false);

    size_t runner_settled = runs > 0 ? level_commit(&sequence, 0, runs) : 0;
    double runner_step = recent_step(&sequence);

    for (size_t i = 0; i < suite->count; i++) {
        struct series_history *series = &suite->series[i];

        for (size_t run = 0; run < runs; run++)
            sequence.scores[run] =
                series->scores[run] - (series->is_timed ? suite->runner[run] : 0);
        find_points(&sequence);
        series->commits = sequence.count;
        if (sequence.count == 0)
            continue;
        series->noise = find_steps(&sequence, series->least_noise, series->is_exact);
        series->parent = sequence.points[sequence.count - 1].commit;
        series->level_start = suite->commit_starts[level_commit(
            &sequence, series->is_timed ? runner_settled : 0, LEVEL_RUNS)];
        series->recent_step = recent_step(&sequence) + (series->is_timed ? runner_step : 0);
        remove_steps(&sequence, series->scores);
        learn_outliers(&sequence, series, outliers);
    }
    if (suite->commit_count > 2) {
        size_t inner = suite->commit_count - 2;

        suite->common_outlier = stats_select_quantile(outliers + 1, inner, common_outlier_share);
        suite->worst_outlier = stats_select_quantile(outliers + 1, inner, 1);
    }
    arena_release(&scratch);
}
