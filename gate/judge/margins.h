/* How large a change must be before noise no longer explains it. */
#ifndef GATE_JUDGE_MARGINS_H
#define GATE_JUDGE_MARGINS_H

#include "gate/judge/forecast.h"
#include "gate/judge/prior.h"

/* Changes of score, or for a suite's bars, numbers of deviations. */
struct margins {
    double deviation;
    double suspect; /* beyond this, one run asks for another */
    double confirm; /* and beyond this, the other agrees */
    double at_once; /* beyond this, one run is enough */
};

/* What a suite's size and its record of strays demand of learned and of assumed noise. */
struct bars {
    struct margins learned;
    struct margins assumed;
    double least_at_once; /* a change of score, for a timed series */
};

struct bars bars_of(const struct tracks *tracks, const struct histories *histories);

/* Everything that is known of one series before any run under test is read. */
struct subject {
    const struct track *track;
    const struct history *history;
    struct prior prior;
};

/* The learned deviation of a series from its forecast. */
double forecast_deviation(const struct subject *subject, const struct histories *histories,
                          const struct forecast *forecast);

/* How restless a run is, measured so that the changes being looked for do not count. */
struct unrest {
    double in_deviations; /* how far its series strayed in the opposite direction */
    double scatter;       /* how far even the steadier of them moved, as a score */
};

/* For a series' excess over its forecast in the run that gave `row`. */
struct margins margins_alone(const struct subject *subject, const struct bars *bars,
                             double deviation, const struct row *row, struct unrest unrest);

/* For its measured change, when much of the suite moves with it. */
struct margins margins_together(const struct subject *subject, const struct bars *bars);

/* The margins once a further, independent source of normal noise is allowed for. */
struct margins margins_with(struct margins margins, double deviation);

#endif
