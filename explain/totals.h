/* Flat and cumulative totals, as `pprof -top` gives them. */
#ifndef EXPLAIN_TOTALS_H
#define EXPLAIN_TOTALS_H

#include "explain/profile.h"

struct total {
    const struct frame *frame; /* the first of the function or line */
    double flat;               /* spent in it */
    double cumulative;         /* spent in it and beneath it, once a stack however it recurses */
};

struct totals {
    struct total *items; /* largest flat value first, then largest cumulative */
    size_t count;
};

enum grouping { BY_FUNCTION, BY_LINE };

struct totals profile_totals(struct arena *arena, const struct profile *profile,
                             enum grouping grouping);

#endif
