/* A finding in words. */
#ifndef GATE_JUDGE_REASON_H
#define GATE_JUDGE_REASON_H

#include "gate/judge/decision.h"
#include "gate/judge/scores.h"

/* All that is known of one compared series. */
struct assessment {
    const struct suite_series *series;
    const struct medians *medians;
    struct change_details details; /* the medians over the runs under test */
    struct estimate estimate;
    enum shown shown;
    double base;      /* the level, or the parent's value where the head is nearer to that */
    double inherited; /* a slowdown that the base and the head share, as a score; else 0 */
    double assumed;   /* the noise that was mostly assumed; else NaN */
    bool is_exact;
};

const char *reason_for(struct arena *arena, const struct assessment *assessment);

#endif
