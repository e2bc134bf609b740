/*
 * Summaries of finite values, in the unit of the input. Quantiles interpolate linearly between
 * ranks, as R, NumPy and Postgres do. A summary of too few values is NaN.
 */
#ifndef STATS_DESCRIPTIVE_H
#define STATS_DESCRIPTIVE_H

#include "base/arena.h"

void stats_sort(double *values, size_t count);
double *stats_sorted_copy(struct arena *arena, const double *values, size_t count);

/* Of values in ascending order; `share` is from 0 to 1. */
double stats_quantile(const double *sorted, size_t count, double share);
double stats_median(const double *sorted, size_t count);

/* The same in linear time, of values in any order, which they rearrange. */
double stats_select_quantile(double *values, size_t count, double share);
double stats_select_median(double *values, size_t count);

double stats_mean(const double *values, size_t count);
/* The sample's deviation, dividing by count - 1. */
double stats_stddev(const double *values, size_t count);

struct moments {
    size_t count;
    double mean;
    double stddev;
};

struct moments stats_moments(const double *values, size_t count);

#endif
