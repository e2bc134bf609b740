/*
 * What each series should have read in a run under test. Every past run predicts it, once the
 * difference in the runner's speed is taken out. Those count most that are recent and that
 * resemble the run in the other series, as runs on the same kind of machine do.
 */
#ifndef STATS_FORECAST_H
#define STATS_FORECAST_H

#include "stats/bootstrap.h"
#include "stats/history.h"

/* Differences of score. */
struct forecast {
    double residual;        /* the run's, over the forecast */
    double parent_residual; /* the parent commit's, over the same forecast */
    double disagreement;    /* the mean distance of the predictions from the forecast */
    double error;           /* from the bootstrap over the past runs, their launches and samples */
};

/* How each past run resembles the run under test that has this index in the scores. */
const struct likeness *stats_likenesses(struct arena *arena, const struct suite_history *suite,
                                        size_t run);

/* Of a series that has the run and a past. It overwrites the scores of `past`, its past runs. */
struct forecast stats_forecast(const struct suite_history *suite,
                               const struct series_history *series,
                               const struct likeness *likenesses, size_t run,
                               struct sampled_run *past);

#endif
