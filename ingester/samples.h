/* What a benchmark's samples say, and the part of them that a row keeps. */
#ifndef INGESTER_SAMPLES_H
#define INGESTER_SAMPLES_H

#include "base/row.h"

/* An unknown figure is NaN, and an unknown n is 0. */
struct summary {
    struct samples samples;
    int64_t n;
    double median;
    double mean;
    double stddev;
    double min;
    double max;
};

/* Computed from finite samples; with none, all is unknown. Overwrite what the harness states. */
struct summary summary_of(struct samples samples);

/* Multiplies the values in place, and summarises them. */
struct summary summary_scaled(double *values, size_t count, double scale);

/*
 * A copy of the samples, each times `scale`. Past ROW_SAMPLE_LIMIT it keeps evenly spaced ranks of
 * each launch, in their order.
 */
struct samples samples_keep(struct arena *arena, struct samples samples, double scale);

#endif
