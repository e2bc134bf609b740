#include "stats/descriptive.h"

#include <math.h>

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

void stats_sort(double *values, size_t count)
{
    gsl_sort(values, 1, count);
}

double *stats_sorted_copy(struct arena *arena, const double *values, size_t count)
{
    double *copy = arena_copy(arena, values, count, sizeof(*values));

    stats_sort(copy, count);
    return copy;
}

double stats_quantile(const double *sorted, size_t count, double share)
{
    return count > 0 ? gsl_stats_quantile_from_sorted_data(sorted, 1, count, share) : NAN;
}

double stats_median(const double *sorted, size_t count)
{
    return stats_quantile(sorted, count, 0.5);
}

double stats_select_quantile(double *values, size_t count, double share)
{
    if (count == 0)
        return NAN;
    double position = share * (double)(count - 1);
    size_t rank = (size_t)position;
    double neighbours[2] = { gsl_stats_select(values, 1, count, rank) };

    if (position == (double)rank)
        return neighbours[0];
    /* Selecting leaves the larger values behind the one selected. */
    neighbours[1] = gsl_stats_min(values + rank + 1, 1, count - rank - 1);
    return stats_quantile(neighbours, 2, position - (double)rank);
}

double stats_select_median(double *values, size_t count)
{
    return stats_select_quantile(values, count, 0.5);
}

double stats_mean(const double *values, size_t count)
{
    return count > 0 ? gsl_stats_mean(values, 1, count) : NAN;
}

double stats_stddev(const double *values, size_t count)
{
    return stats_moments(values, count).stddev;
}

struct moments stats_moments(const double *values, size_t count)
{
    double mean = stats_mean(values, count);

    return (struct moments){ count, mean,
                             count > 1 ? gsl_stats_sd_m(values, 1, count, mean) : NAN };
}
