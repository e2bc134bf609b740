/* What one run under test says against each series, in one direction. */
#ifndef GATE_JUDGE_EVIDENCE_H
#define GATE_JUDGE_EVIDENCE_H

#include "gate/judge/margins.h"

enum strength { WITHIN_NOISE, CONFIRMING, SUSPICIOUS, CONCLUSIVE };

/* Changes are of score, and positive in the direction judged. */
struct evidence {
    enum strength strength;
    double measured; /* from the established level */
    double suite;    /* the median of that over the timed series */
    double runner;   /* the part of the measured change which is put down to the runner */
    double charged;  /* what is left for the commit, after the runner, the parent and the clock */
    struct margins margins;
    bool paced;        /* the other series showed the runner's pace */
    bool together;     /* much of the suite moved, so the runner's pace is no excuse */
    bool after_parent; /* the parent had moved this way already, and is what it is compared with */
    bool too_small;    /* for the policy to count */
    bool doubled;      /* twice as bad as its level */
    bool near_doubled; /* enough to bear that out in another run */
    bool like_parent;  /* the parent was much worse than the level too, and this run adds little */
    bool undoes_gain;  /* much worse than a parent that was far better than the level */
};

struct hearing {
    const struct tracks *tracks;
    const struct histories *histories;
    const struct subject *subjects;
    struct bars bars;
};

/* One for each track; those that the run or the past lacks are left zeroed. */
struct evidence *evidence_of_run(struct arena *arena, const struct hearing *hearing,
                                 const struct forecast *forecasts, size_t run,
                                 enum direction direction);

#endif
