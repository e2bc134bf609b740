/*
 * A hierarchical bootstrap of medians: it resamples runs, then each run's launches, then samples.
 * A side's median is the median of its runs' medians, and a run's is that of all its samples.
 * A resample costs the same for any number of samples.
 */
#ifndef STATS_BOOTSTRAP_H
#define STATS_BOOTSTRAP_H

#include <stdint.h>

#include "base/arena.h"

/* At least one finite value. A run known only by its result is a run of that one value. */
struct sampled_run {
    const double *values;
    size_t count;
    const size_t *launch_sizes; /* consecutive groups, which sum to count */
    size_t launch_count;        /* 0: all from one launch */
};

/* At least one run. */
struct sampled_side {
    const struct sampled_run *runs;
    size_t count;
};

struct resampling {
    size_t resamples; /* at least 2 */
    uint64_t seed;
    double confidence; /* 0.95 */
};

struct ratio_estimate {
    double ratio; /* head over base */
    double sd;
    double low;
    double high;
};

/*
 * The ratio of medians with its deviation and a percentile interval, which is widened as Student's
 * t widens a normal one when the outermost level has few members. All is NaN where the base's
 * median is not positive, and all but the ratio where that of some resample is not.
 */
struct ratio_estimate stats_bootstrap_ratio(struct sampled_side base, struct sampled_side head,
                                            struct resampling how);

#endif
