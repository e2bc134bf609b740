/* What one run under test shows of each series of a suite, and how far noise could account for it.
 */
#ifndef STATS_CHANGE_H
#define STATS_CHANGE_H

#include "stats/estimate.h"
#include "stats/forecast.h"

/* One series in one run. All are scores, or differences of score. */
struct run_comparison {
    double level;
    size_t level_jobs; /* that measured its runs; 0 where the run or the past lacks the series */
    struct forecast forecast;
    double run_error;     /* from the bootstrap over this run's launches and samples */
    double rounding;      /* what rounding, by a clock or in print, could have added or hidden */
    double assumed;       /* the noise between runs, where the history cannot show it */
    bool is_other_runner; /* the run may be from another machine than the baseline's */
    size_t like_runs;     /* past runs on its CPU model */
};

/* What the estimate does not need, but a reader does. */
struct change_details {
    double parent;        /* over the level, where it differs by more than noise; else 0 */
    double parent_own;    /* the same without the runner's part */
    double noise;         /* the deviation of one run */
    double assumed_share; /* of the variance: 1 with no history, fading toward 0 */
};

struct series_change {
    struct run_change run;
    struct change_details details;
};

/*
 * One for each series, of the run with that index in the scores. Those that the run or the past
 * lacks are left zeroed.
 */
struct series_change *stats_changes(struct arena *arena, const struct suite_history *suite,
                                    const struct run_comparison *comparisons, size_t run);

/* The largest of each, over at least one run. */
struct change_details stats_pool_details(const struct change_details *runs, size_t count);

/*
 * The estimate from differences that were each measured within one run, and that hold the variance
 * of their samples. The noise between them is learned, and is `assumed` where they are few.
 */
struct estimate stats_estimate_pairs(const struct difference *pairs, size_t count, double assumed);

#endif
