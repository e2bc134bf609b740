/* The frame that each stack's cost is charged to: the deepest of the project's own code. */
#ifndef EXPLAIN_ATTRIBUTION_H
#define EXPLAIN_ATTRIBUTION_H

#include "explain/ownership.h"

enum charge {
    CHARGE_FRAME,
    CHARGE_CUT, /* the profiler lost the callers, among which the project's code would be */
    CHARGE_IDLE /* waiting that nothing in the project could shorten */
};

struct attribution {
    const enum origin *origins; /* for each frame */
    size_t *charged;            /* for each stack, the charged frame's distance from the leaf */
    enum charge *charges;       /* for each stack */
};

/* A whole stack with none of the project's code is charged to its runtime thread, else its leaf. */
struct attribution attribution_of(struct arena *arena, const struct profile *profile,
                                  const struct ownership *ownership);

#endif
