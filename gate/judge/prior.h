/* The noise of a series whose history is too short to teach it. */
#ifndef GATE_JUDGE_PRIOR_H
#define GATE_JUDGE_PRIOR_H

#include "gate/judge/history.h"

struct prior {
    double share;     /* of the allowance for noise: 1 with a single commit, fading toward 0 */
    double run_noise; /* the assumed deviation of a run, unless repeated runs show another */
    double deviation; /* of one run's change from the level, the samples' own error included */
    /* With several runs on both sides, the change that Welch's test finds beyond doubt. */
    double welch_margin; /* else infinite */
    bool is_assumed;     /* neither commits nor repeated runs yet outweigh the assumption */
    bool is_short;       /* the history is short enough for the samples to add something */
    bool bootstrapped;
};

struct prior prior_of(const struct suite *suite, const struct track *track,
                      const struct history *history);

#endif
