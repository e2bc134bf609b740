/*
 * A hierarchical bootstrap of the median: it resamples runs, then each run's launches, then
 * samples. A resample costs the same for any number of samples.
 */
#ifndef STATS_BOOTSTRAP_H
#define STATS_BOOTSTRAP_H

#include "base/arena.h"

/* Scores and errors stay within this, so that their squares are finite. */
#define LARGEST_SCORE 1e50

/* One run's result, and what it was made from. */
struct sampled_run {
    double score; /* the result: a logarithm, or a multiple of `unit` */
    double unit;  /* 0 for logarithms, which need positive samples */
    double error; /* the score's standard error, which stands in for fewer than two samples */
    const double *samples;
    size_t count;
    const size_t *launch_sizes; /* consecutive groups, which sum to count */
    size_t launch_count;        /* 0: all from one launch */
};

/* These give a standard error to within 5%. */
enum { BOOTSTRAP_RESAMPLES = 200 };

struct resampling {
    const double *weights; /* a run's chance of being drawn, which may be 0; NULL: all alike */
    size_t draws;          /* runs in a resample, at least 1 */
    size_t resamples;      /* at least 2 */
};

/* The standard error of the runs' median score. The same runs give the same, in any order. */
double stats_bootstrap_error(const struct sampled_run *runs, size_t count, struct resampling how);

/* The standard error of one run's score. */
double stats_bootstrap_run(const struct sampled_run *run);

#endif
