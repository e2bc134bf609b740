/* Putting the runs under test together: a second run confirms or clears, and a majority decides. */
#ifndef GATE_JUDGE_RULING_H
#define GATE_JUDGE_RULING_H

#include "gate/judge/evidence.h"

enum ground {
    /* Not shown. */
    GROUND_NOISE,
    GROUND_CLEARED,
    /* Open. */
    GROUND_UNCONFIRMED,
    GROUND_SPLIT,
    GROUND_DOUBLED,
    /* Open, and only another run of the parent can close it. */
    GROUND_SLOW_PARENT,
    GROUND_FAST_PARENT,
    /* Shown. */
    GROUND_AT_ONCE,
    GROUND_NOT_CLEARED,
    GROUND_CONFIRMED,
    GROUND_WELCH
};

struct ruling {
    enum direction direction;
    enum ground ground;
    struct evidence evidence; /* of the run that decided it */
    double margin;            /* which that run's charge was held against */
    size_t runs;
    size_t agreeing;
};

static inline bool ruling_is_shown(const struct ruling *ruling)
{
    return ruling->ground >= GROUND_AT_ONCE;
}

static inline bool ruling_is_open(const struct ruling *ruling)
{
    return ruling->ground >= GROUND_UNCONFIRMED && !ruling_is_shown(ruling);
}

static inline bool ruling_awaits_parent(const struct ruling *ruling)
{
    return ruling->ground >= GROUND_SLOW_PARENT && !ruling_is_shown(ruling);
}

/* From at least one run's evidence, oldest first, which it rearranges. */
struct ruling rule_on(struct evidence *runs, size_t count, const struct prior *prior,
                      enum direction direction);

#endif
