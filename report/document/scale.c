/* What part of its values a chart shows, in any format. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "report/document/writers.h"
#include "trends/commit_log.h"

enum { NEIGHBOURS = 3, MOST_BARS = 24 };

/* Three times the ninth decile of the residuals is five standard deviations of normal noise. */
#define OUTLIER_DECILES 3
#define SMALLEST_OUTLIER 0.15

/* The window narrows towards the ends, so that a step shows from its second run. */
static double running_median(const struct chart_runs *runs, size_t count, size_t run)
{
    double window[2 * NEIGHBOURS + 1];
    size_t middle = run == 0 ? 1 : run == count - 1 ? run - 1 : run;
    size_t reach = NEIGHBOURS;

    while (reach > middle || middle + reach >= count)
        reach--;
    for (size_t i = 0; i <= 2 * reach; i++)
        window[i] = runs->rows[middle - reach + i]->value;
    return gsl_stats_select(window, 1, 2 * reach + 1, reach);
}

const bool *chart_outliers(struct arena *arena, const struct chart_runs *runs)
{
    bool *outliers = ARENA_ARRAY(arena, bool, runs->count);
    size_t count = runs->count - runs->head_count;

    if (count <= NEIGHBOURS)
        return outliers;

    double *residuals = ARENA_ARRAY(arena, double, count);

    for (size_t i = 0; i < count; i++) {
        double level = running_median(runs, count, i);
        double value = runs->rows[i]->value;

        residuals[i] = value == level ? 0 : fabs((value - level) / level);
    }

    double decile = gsl_stats_select(arena_copy(arena, residuals, count, sizeof *residuals), 1,
                                     count, (count - 1) * 9 / 10);

    for (size_t i = 0; i < count; i++)
        outliers[i] = residuals[i] > fmax(OUTLIER_DECILES * decile, SMALLEST_OUTLIER);
    return outliers;
}

const char *chart_subject(const struct chart_runs *runs, size_t run)
{
    return runs->log ? commit_log_subject(runs->log, runs->rows[run]->run->sha) : NULL;
}

struct chart_extent chart_extent_of(const double *values, const bool *left_out, size_t count)
{
    struct chart_extent extent = { INFINITY, -INFINITY };

    for (size_t i = 0; i < count; i++)
        if (!left_out || !left_out[i])
            extent =
                (struct chart_extent){ fmin(extent.low, values[i]), fmax(extent.high, values[i]) };

    double lacking = fmax(0, fabs(extent.high) / 10 - (extent.high - extent.low));

    return (struct chart_extent){ extent.low - lacking / 2, extent.high + lacking / 2 };
}

double chart_share(double value, struct chart_extent extent)
{
    double share = (value - extent.low) / (extent.high - extent.low);

    return isnan(share) ? 0 : fmin(1, fmax(0, share));
}

double *sparkline_heights(struct arena *arena, const struct chart_runs *runs, size_t *count)
{
    const bool *outliers = chart_outliers(arena, runs);
    double *values = ARENA_ARRAY(arena, double, runs->count);
    double *heights = ARENA_ARRAY(arena, double, runs->count);
    bool *left_out = ARENA_ARRAY(arena, bool, runs->count);
    size_t past = runs->count - runs->head_count;
    size_t bars = past < MOST_BARS ? past : MOST_BARS;

    for (size_t i = 0; i < runs->count; i++)
        values[i] = runs->rows[i]->value;
    for (size_t i = 0; i < bars; i++) {
        size_t start = i * past / bars;
        size_t length = (i + 1) * past / bars - start;

        heights[i] = gsl_stats_median(values + start, 1, length);
        left_out[i] = length <= 2 && (outliers[start] || outliers[start + length - 1]);
    }
    for (size_t i = 0; i < runs->head_count; i++)
        heights[bars + i] = values[past + i];
    *count = bars + runs->head_count;

    struct chart_extent extent = chart_extent_of(heights, left_out, *count);

    for (size_t i = 0; i < *count; i++)
        heights[i] = chart_share(heights[i], extent);
    return heights;
}
