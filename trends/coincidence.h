/* What else changed when a series stepped. */
#ifndef TRENDS_COINCIDENCE_H
#define TRENDS_COINCIDENCE_H

#include "trends/curve.h"

struct coincidence {
    const char *field; /* the row field: "host", "runtime_version"... */
    const char *title; /* the same for people */
    const char *before;
    const char *after;
};

struct coincidences {
    struct coincidence *items;
    size_t count;
};

/* Lasting changes of host, image or runtime version that begin among the curve's given values. */
struct coincidences coincidences_within(struct arena *arena, const struct curve *curve,
                                        size_t earliest, size_t latest);

#endif
