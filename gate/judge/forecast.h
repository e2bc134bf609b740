/*
 * What each series should have read in a run under test. Every past commit offers an answer, once
 * the difference in the runner's pace is taken out. Those count most that are recent and that
 * resemble the run in the other series, as runs on the same kind of machine do.
 */
#ifndef GATE_JUDGE_FORECAST_H
#define GATE_JUDGE_FORECAST_H

#include "gate/judge/history.h"

/* Differences of score. */
struct forecast {
    double excess;        /* the run's, over the forecast; NaN where the run lacks the series */
    double parent_excess; /* the parent's, over the same forecast */
    double disagreement;  /* the deviation among the answers */
    bool paced;           /* enough other series were there to show the runner's pace */
};

/* One for each track. */
struct forecast *forecast_run(struct arena *arena, const struct tracks *tracks,
                              const struct histories *histories, size_t run);

#endif
