/* A timeline as the mathematics wants it: one logarithm for each commit, where larger is worse. */
#ifndef TRENDS_LOG_SERIES_H
#define TRENDS_LOG_SERIES_H

#include "stats/shared_noise.h"
#include "trends/timeline.h"

struct log_series {
    const struct timeline *timeline;
    struct sequence sequence;
    const struct row **rows; /* each commit's first */
    double sign;
    double offset; /* added before taking logarithms, where a value is not positive */
};

/* Hosts that take turns are brought to one level, that of the commonest. */
struct log_series log_series_of(struct arena *arena, const struct timeline *timeline,
                                size_t host_count);

/* Back to the series' unit. */
double log_series_value(const struct log_series *series, double level);

#endif
