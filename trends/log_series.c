#include "trends/log_series.h"

#include <float.h>
#include <math.h>

#include "stats/descriptive.h"

/* Hosts that change places less often than this have followed each other: that is a step. */
enum { FEWEST_TURNS = 6 };

static double offset_of(const struct timeline *timeline)
{
    double low = INFINITY;
    double high = -INFINITY;

    for (size_t i = 0; i < timeline->count; i++) {
        low = fmin(low, timeline->points[i].row->value);
        high = fmax(high, timeline->points[i].row->value);
    }
    if (low > 0)
        return 0;
    return (high > low ? high - low : 1) - low;
}

/* Moves one host's values by how much they differ from neighbours that are already in line. */
static void align_host(const struct timeline *timeline, size_t host, const bool *aligned,
                       double *logs, double *gaps)
{
    size_t turns = 0;

    for (size_t i = 1; i < timeline->count; i++) {
        size_t before = timeline->points[i - 1].host;
        size_t after = timeline->points[i].host;

        if (after == host && aligned[before])
            gaps[turns++] = logs[i] - logs[i - 1];
        else if (before == host && aligned[after])
            gaps[turns++] = logs[i - 1] - logs[i];
    }
    if (turns < FEWEST_TURNS)
        return;

    double gap = stats_select_median(gaps, turns);

    for (size_t i = 0; i < timeline->count; i++)
        logs[i] -= timeline->points[i].host == host ? gap : 0;
}

static void align_hosts(struct arena *scratch, const struct timeline *timeline, size_t host_count,
                        double *logs)
{
    size_t *waiting = ARENA_ARRAY(scratch, size_t, host_count);
    bool *aligned = ARENA_ARRAY(scratch, bool, host_count);
    double *gaps = ARENA_ARRAY(scratch, double, timeline->count);

    for (size_t i = 0; i < timeline->count; i++)
        waiting[timeline->points[i].host]++;
    for (;;) {
        size_t commonest = 0;

        for (size_t host = 1; host < host_count; host++)
            if (waiting[host] > waiting[commonest])
                commonest = host;
        if (2 * waiting[commonest] < FEWEST_TURNS)
            return;
        align_host(timeline, commonest, aligned, logs, gaps);
        aligned[commonest] = true;
        waiting[commonest] = 0;
    }
}

struct log_series log_series_of(struct arena *arena, const struct timeline *timeline,
                                size_t host_count)
{
    struct arena scratch = { 0 };
    double *logs = ARENA_ARRAY(&scratch, double, timeline->count);
    struct log_series series = {
        .timeline = timeline,
        .sequence.values = ARENA_ARRAY(arena, double, timeline->count),
        .sequence.times = ARENA_ARRAY(arena, size_t, timeline->count),
        .rows = ARENA_ARRAY(arena, const struct row *, timeline->count),
        .sign = timeline->treatment.better == BETTER_HIGHER ? -1 : 1,
        .offset = offset_of(timeline),
    };
    struct sequence *sequence = &series.sequence;

    for (size_t i = 0; i < timeline->count; i++) {
        double lifted = timeline->points[i].row->value + series.offset;

        logs[i] = series.sign * log(fmin(fmax(lifted, DBL_MIN), DBL_MAX));
    }
    align_hosts(&scratch, timeline, host_count, logs);
    for (size_t start = 0, end = 0; start < timeline->count; start = end) {
        while (end < timeline->count &&
               timeline->points[end].commit == timeline->points[start].commit)
            end++;
        series.rows[sequence->count] = timeline->points[start].row;
        sequence->times[sequence->count] = timeline->points[start].commit;
        sequence->values[sequence->count++] = stats_select_median(logs + start, end - start);
    }
    arena_release(&scratch);
    return series;
}

double log_series_value(const struct log_series *series, double level)
{
    double lifted = exp(series->sign * level);
    /* Rounding undoes the logarithm's error, so that 64 bytes and 0 bytes come back as such. */
    double scale = pow(10, fmax(0, 9 - ceil(log10(lifted))));
    double rounded = round((lifted - series->offset) * scale) / scale;

    return isfinite(rounded) ? rounded + 0.0 : lifted - series->offset;
}
