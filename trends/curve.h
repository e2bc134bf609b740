/* A trace as the mathematics wants it: one logarithm for each commit, where larger is worse. */
#ifndef TRENDS_CURVE_H
#define TRENDS_CURVE_H

#include "stats/shared_noise.h"
#include "trends/traces.h"

struct curve {
    const struct trace *trace;
    struct strand strand;
    const struct row **rows; /* each commit's first */
    double sign;
    double offset; /* added before taking logarithms, where a value is not positive */
};

/* Hosts that take turns are brought to one level, that of the commonest. */
struct curve curve_of(struct arena *arena, const struct trace *trace, size_t host_count);

/* Back to the series' unit. */
double curve_value(const struct curve *curve, double level);

#endif
