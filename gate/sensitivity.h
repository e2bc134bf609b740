/* How small a slowdown a verdict would have caught. */
#ifndef GATE_SENSITIVITY_H
#define GATE_SENSITIVITY_H

#include "gate/verdict.h"

struct sensitivity {
    /* The range of smallest_detectable over the guarded series, or else over all; NaN for none. */
    double least;
    double most;
    struct strings too_noisy; /* names, the most slowed first */
};

/* Of the results that count in a finished verdict. */
struct sensitivity sensitivity_of(struct arena *arena, const struct verdict *verdict);

/* A share as a percentage, rounded up so that it never promises too much. */
const char *slowdown_in_words(struct arena *arena, double share);

#endif
