/* A profile with each stack charged to one frame: the deepest of the project's own code. */
#ifndef EXPLAIN_LEDGER_H
#define EXPLAIN_LEDGER_H

#include "explain/ownership.h"

struct account {
    double value;
    double variance;
    double self;     /* the part of the value that was spent in the frame itself */
    size_t heaviest; /* the largest stack charged to it */
};

struct ledger {
    const struct profile *profile;
    const enum origin *origins; /* for each frame */
    struct account *accounts;   /* for each frame */
    size_t *blamed;             /* for each stack, the charged frame's distance from the leaf */
};

/*
 * A stack with none of the project's code is charged to its runtime thread, else to its leaf.
 * Idle time is charged to nothing.
 */
struct ledger ledger_of(struct arena *arena, const struct profile *profile,
                        const struct ownership *ownership);

#endif
