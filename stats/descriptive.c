#include "stats/descriptive.h"

#include <math.h>
#include <stdbool.h>

#include <gsl/gsl_sort_double.h>

/* Up to this many values, insertion beats partitioning. */
enum { FEW = 8 };

static void sort_few(double *values, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        double value = values[i];
        size_t at = i;

        for (; at > 0 && values[at - 1] > value; at--)
            values[at] = values[at - 1];
        values[at] = value;
    }
}

/* Moves the values under the pivot, or also those equal to it, to the front; gives their count. */
static size_t partition(double *values, size_t count, double pivot, bool with_equal)
{
    size_t front = 0;

    /* Swapping every time spares a branch that no processor could predict. */
    for (size_t i = 0; i < count; i++) {
        double value = values[i];

        values[i] = values[front];
        values[front] = value;
        front += with_equal ? value <= pivot : value < pivot;
    }
    return front;
}

static double choose_pivot(const double *values, size_t count)
{
    double three[] = { values[count / 4], values[count / 2], values[count - 1 - count / 4] };

    sort_few(three, 3);
    return three[1];
}

/* Quicksort that orders only as much as puts the ranks from `first` up to `end` in place. */
static void order_ranks(double *values, size_t count, size_t first, size_t end, int depth_left)
{
    if (count <= FEW) {
        sort_few(values, count);
        return;
    }
    if (depth_left == 0) {
        gsl_sort(values, 1, count); /* a heapsort, which no input makes quadratic */
        return;
    }
    double pivot = choose_pivot(values, count);
    size_t split = partition(values, count, pivot, false);

    if (split == 0)
        split = partition(values, count, pivot, true);
    else if (first < split)
        order_ranks(values, split, first, end, depth_left - 1);
    if (end > split)
        order_ranks(values + split, count - split, first > split ? first - split : 0, end - split,
                    depth_left - 1);
}

enum { DEPTH_LIMIT = 64 };

void stats_sort(double *values, size_t count)
{
    order_ranks(values, count, 0, count, DEPTH_LIMIT);
}

double *stats_sorted_copy(struct arena *arena, const double *values, size_t count)
{
    double *copy = arena_copy(arena, values, count, sizeof(*values));

    stats_sort(copy, count);
    return copy;
}

double stats_quantile(const double *sorted, size_t count, double share)
{
    if (count == 0)
        return NAN;
    double position = share * (double)(count - 1);
    size_t rank = (size_t)position;
    double fraction = position - (double)rank;

    if (fraction == 0 || sorted[rank] == sorted[rank + 1])
        return sorted[rank];
    return sorted[rank] * (1 - fraction) + sorted[rank + 1] * fraction;
}

double stats_median(const double *sorted, size_t count)
{
    return stats_quantile(sorted, count, 0.5);
}

double stats_select_quantile(double *values, size_t count, double share)
{
    size_t rank = count > 0 ? (size_t)(share * (double)(count - 1)) : 0;

    order_ranks(values, count, rank, rank + 2, DEPTH_LIMIT);
    return stats_quantile(values, count, share);
}

double stats_select_median(double *values, size_t count)
{
    return stats_select_quantile(values, count, 0.5);
}

double stats_mean(const double *values, size_t count)
{
    if (count == 0)
        return NAN;
    /* Summing offsets from the first value keeps the mean of equal values exact. */
    double offsets = 0;

    for (size_t i = 1; i < count; i++)
        offsets += values[i] - values[0];
    return values[0] + offsets / (double)count;
}

double stats_stddev(const double *values, size_t count)
{
    return stats_moments(values, count).stddev;
}

struct moments stats_moments(const double *values, size_t count)
{
    double mean = stats_mean(values, count);
    double squares = 0;

    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return (struct moments){ count, mean, count > 1 ? sqrt(squares / (double)(count - 1)) : NAN };
}
