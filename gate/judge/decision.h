/* The one place where a compared series gets its status. docs/verdict.md has the table. */
#ifndef GATE_JUDGE_DECISION_H
#define GATE_JUDGE_DECISION_H

#include "gate/judge.h"
#include "stats/estimate.h"

/* A slowdown that is accepted, and that the baseline has not measured yet. */
struct allowance {
    double ratio; /* how many times worse; 0 when nothing is accepted */
    const char *who;
    const char *reason;
};

/* What a series is held to besides its baseline. */
struct limits {
    double max; /* the budget; NaN where there is none */
    double min;
    double value;     /* the median of the runs under test, as measured */
    double inherited; /* the base's value, where a pull request is not to answer for it; or NaN */
    const char *unit;
    struct allowance accepted;
};

/* What the measurements say by themselves. */
enum shown {
    SHOWN_NO_BASELINE,
    SHOWN_NO_CHANGE,
    SHOWN_BETTER,
    SHOWN_UNDECIDED,
    SHOWN_WORSE,
};

/* Changes of score: the least that count, for the better and the worse, and a doubling. */
struct thresholds {
    double better;
    double worse;
    double doubling;
};

enum shown shown_by(const struct estimate *estimate, struct thresholds least);

/* Gives the finding with its status. `limits` may be NULL. */
struct finding decide(struct arena *arena, struct finding finding, enum shown shown,
                      enum better better, const struct limits *limits);

#endif
