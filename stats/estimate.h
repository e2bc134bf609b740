/*
 * One estimate of a series' change from any number of runs, in any order. A run that is worse can
 * only raise the interval. All numbers are differences of score, and larger is worse.
 */
#ifndef STATS_ESTIMATE_H
#define STATS_ESTIMATE_H

#include <stdbool.h>

#include "stats/student.h"

/* What one run shows against the baseline. */
struct difference {
    /* Its ends differ where the baseline has two candidates, or a clock rounds. */
    struct interval size;
    double run_variance;  /* which further runs average out */
    double base_variance; /* which they share */
    double outlier_limit; /* how far an outlier of one run may reach */
};

struct run_change {
    struct interval measured; /* against the level, or the parent commit where that differs */
    double slow_mode;         /* how much worse the series often is for a run; mostly 0 */
    struct difference own;    /* the other series' median change is put down to the runner */
    struct difference whole;  /* nothing is, and the runners' differences count as noise */
    double runner;            /* that median change */
    bool is_runner_too_fast;  /* beyond belief: it is the code that got faster */
    double freedom;           /* of the t distribution */
};

/* For a run with no runner to take out: its change, and the variances of the run and the base. */
struct run_change stats_plain_change(struct difference change, double freedom);

struct estimate {
    size_t runs;
    /* Over `tests` estimates at once, all these intervals hold with a chance of 95%. */
    struct interval interval;
    double p_value; /* two-sided and adjusted alike: under 0.05 where the interval excludes 0 */
    double error;   /* the standard error */
    double margin;  /* the change that noise alone can reach */
    struct interval measured; /* the median run's */
    struct interval own;      /* the same without what was put down to the runner */
    double runner;            /* the median of what was put down to the runner */
    double slow_mode;
    bool is_whole;   /* the suite moved further than runners do */
    bool is_extreme; /* at least half the runs are worse than an outlier would be */
};

/* Of at least one run. */
struct estimate stats_estimate(const struct run_change *runs, size_t count, size_t tests);

#endif
