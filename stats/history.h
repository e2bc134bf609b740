/*
 * What the past runs of a suite show: its real steps, the runners' speed, and run-to-run noise.
 * A score is the logarithm of a value, signed so that larger is worse.
 */
#ifndef STATS_HISTORY_H
#define STATS_HISTORY_H

#include <stdbool.h>

#include "base/arena.h"

enum {
    /* Fewer timed series cannot tell the runner's speed from a change of their own. */
    RUNNER_QUORUM = 5,
    /* The level rests on the newest commits, up to this many runs. */
    LEVEL_RUNS = 10,
    /* Distances, in deviations of noise: the first is unusual, and the second is no noise. */
    UNUSUAL_DEVIATIONS = 3,
    EXTREME_DEVIATIONS = 8
};

/* Noise never excuses this ratio. It is a little under two, since the level is an estimate. */
#define DOUBLING 1.9

/* No time is steadier than this, whatever its history has happened to show. */
#define LEAST_NOISE 0.003

/* How a sequence moves from run to run, steps apart. */
struct move_sizes {
    double mean;   /* of the sizes of its moves */
    double median; /* which outliers do not reach */
    double moves;  /* how many, between different jobs, it rests on */
};

struct series_history {
    /* For each past run and then each run under test; NaN where absent. */
    double *scores;
    bool is_timed;      /* it moves with the runner's speed */
    bool is_exact;      /* it has no noise, so every move is a step */
    double least_noise; /* above 0 */

    /* Learned by stats_history, which also moves the scores before each step to the level after. */
    size_t commits;          /* that have it; with none, the rest is not set */
    struct move_sizes noise; /* without the runner's part */
    size_t level_start;      /* the first of the runs that make the level */
    size_t parent;           /* the newest commit that has it */
    double slow_mode;        /* an extreme outlier that one commit in ten has; else 0 */
    double recent_step;      /* the sum of its steps among the newest few commits */
};

struct suite_history {
    struct series_history *series;
    size_t count;
    /* Where each commit's runs begin, oldest first, and last where they all end. */
    const size_t *commit_starts;
    size_t commit_count;
    const size_t *jobs; /* for each past run: equal where one job measured them */

    /* Learned by stats_history. */
    double *runner; /* for each past run, the score that the runner's speed added; may be all 0 */
    double runner_noise; /* the deviation of that, as its larger moves imply */
    /* Each commit's worst outlier among the timed series, in mean moves of that series. */
    double common_outlier; /* what one commit in five exceeds */
    double worst_outlier;
};

void stats_history(struct arena *arena, struct suite_history *suite);

/* The median of a commit's scores, or NaN. `work` has room for every past run. */
double stats_commit_score(const struct suite_history *suite, const double *scores, size_t commit,
                          double *work);

/* Whether a series' own change lies below, at or above the median of all. */
enum rank { BELOW_MEDIAN, AT_MEDIAN, ABOVE_MEDIAN, RANK_COUNT };

/* The runner's part in the changes of the timed series: their median, or 0 for under two. */
struct runner_change {
    double median;
    /* Without one series, so that none explains away its own change. */
    double of_others[RANK_COUNT];
};

/* Rearranges the changes. */
struct runner_change stats_runner_change(double *changes, size_t count);

static inline enum rank stats_rank_in(const struct runner_change *runner, double change)
{
    return change < runner->median   ? BELOW_MEDIAN
           : change > runner->median ? ABOVE_MEDIAN
                                     : AT_MEDIAN;
}

#endif
