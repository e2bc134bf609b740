#include "stats/shifts.h"

#include <math.h>
#include <string.h>

#include "stats/descriptive.h"
#include "stats/student.h"

enum {
    SHORTEST_DRIFT = 8, /* values; anything quicker reads better as steps */
    FEWEST_SMALL_STEPS = 3,
    KNOT_PLACES = 32,  /* tried for each end of a drift */
    LONGEST_CHAIN = 64 /* segments in one drift, which bounds the search */
};

/* Values further than this many deviations from their level count as if they were there. */
#define CLIP_DEVIATIONS 2.5

static double margin_of(double error, size_t value_count)
{
    return error * stats_t_critical(0.025, fmax((double)value_count - 2, 1));
}

static struct shift step_at(struct arena *scratch, const double *values,
                            const struct segments *segments, size_t index)
{
    /* On normal noise: the upper quartile of distances, and how much noisier a median is. */
    const double quartile = 1.150;
    const double median_penalty = 1.253;
    const struct segment *after = &segments->items[index];
    const struct segment *before = after - 1;
    size_t count = after->end - before->start;
    double *distances = ARENA_ARRAY(scratch, double, count);
    struct shift step = { .start = after->start, .before = before->level, .after = after->level };

    for (size_t i = before->start; i < after->end; i++)
        distances[i - before->start] = fabs(values[i] - (i < step.start ? before : after)->level);
    step.error =
        median_penalty * stats_select_quantile(distances, count, 0.75) / quartile *
        sqrt(1 / (double)(before->end - before->start) + 1 / (double)(after->end - after->start));
    step.margin = margin_of(step.error, count);
    stats_segment_start_range(values, segments, index, &step.earliest, &step.latest);
    return step;
}

/* Sums over the first values of a sequence, from which any stretch's follow by subtraction. */
struct sums {
    double y;
    double yy;
    double iy;
};

/* The median of a value and two neighbours each way, which follows a slope and ignores outliers. */
static double local_level(const double *values, size_t count, size_t index)
{
    double around[5];
    size_t middle = index < 1 ? 1 : index + 1 < count ? index : count - 2;
    size_t reach = middle > 1 && middle + 2 < count ? 2 : 1;

    memcpy(around, values + middle - reach, (2 * reach + 1) * sizeof *values);
    return stats_select_median(around, 2 * reach + 1);
}

static const struct sums *running_sums(struct arena *arena, const double *values,
                                       const struct segments *segments)
{
    size_t count = segments->items[segments->count - 1].end;
    struct sums *sums = ARENA_ARRAY(arena, struct sums, count + 1);
    double reach = CLIP_DEVIATIONS * segments->noise;

    for (size_t k = 0; k < segments->count; k++) {
        double level = segments->items[k].level;

        for (size_t i = segments->items[k].start; i < segments->items[k].end; i++) {
            double local = local_level(values, count, i);
            double y =
                fmin(fmax(values[i], fmin(level, local) - reach), fmax(level, local) + reach);

            sums[i + 1] =
                (struct sums){ sums[i].y + y, sums[i].yy + y * y, sums[i].iy + (double)i * y };
        }
    }
    return sums;
}

static double squares_about_mean(const struct sums *sums, size_t start, size_t end)
{
    double total = sums[end].y - sums[start].y;

    return sums[end].yy - sums[start].yy - total * total / (double)(end - start);
}

/* Level up to `foot`, straight from there to `top`, and level again, within `start` to `end`. */
struct ramp {
    size_t start;
    size_t foot;
    size_t top;
    size_t end;
};

/* Fits a ramp's two levels by least squares, and gives the squares that remain. */
static double fit_ramp(const struct sums *sums, struct ramp ramp, double noise, struct shift *drift)
{
    double count = (double)(ramp.end - ramp.start);
    double length = (double)(ramp.top - ramp.foot);
    double on_top = (double)(ramp.end - ramp.top);
    double slope_y = sums[ramp.top].y - sums[ramp.foot].y;
    double slope_iy = sums[ramp.top].iy - sums[ramp.foot].iy;
    /* x is the share of the way up: 0 until the foot and 1 from the top. */
    double x = (length - 1) / 2 + on_top;
    double xx = (length - 1) * (2 * length - 1) / (6 * length) + on_top - x * x / count;
    double y = sums[ramp.end].y - sums[ramp.start].y;
    double xy = (slope_iy - (double)ramp.foot * slope_y) / length + sums[ramp.end].y -
                sums[ramp.top].y - x * y / count;
    double rise = xy / xx;

    *drift = (struct shift){
        .is_drift = true,
        .start = ramp.foot + 1,
        .earliest = ramp.foot + 1,
        .latest = ramp.top,
        .before = (y - rise * x) / count,
        .after = (y - rise * x) / count + rise,
        .error = noise / sqrt(xx),
    };
    return squares_about_mean(sums, ramp.start, ramp.end) - rise * xy;
}

/*
 * Whether one drift explains the segments `first` to `last` better than their steps do, with
 * each fitted place and level priced by Schwarz's criterion.
 */
static bool find_drift(const struct sums *sums, const struct segments *segments, size_t first,
                       size_t last, struct shift *drift)
{
    struct ramp ramp = { .start = segments->items[first].start, .end = segments->items[last].end };
    size_t count = ramp.end - ramp.start;
    size_t strides = count - 1 < KNOT_PLACES ? count - 1 : KNOT_PLACES;
    double price = log((double)count) * segments->noise * segments->noise;
    double best = price * 2 * (double)(last - first);
    bool found = false;

    for (size_t k = first; k <= last; k++)
        best += squares_about_mean(sums, segments->items[k].start, segments->items[k].end);
    for (size_t foot = 0; foot < strides; foot++) {
        for (size_t top = foot + 1; top <= strides; top++) {
            struct shift tried;

            ramp.foot = ramp.start + foot * (count - 1) / strides;
            ramp.top = ramp.start + top * (count - 1) / strides;
            if (ramp.top - ramp.foot < SHORTEST_DRIFT)
                continue;

            double total = fit_ramp(sums, ramp, segments->noise, &tried) +
                           price * (2 + (foot > 0) + (top < strides));

            if (total < best) {
                best = total;
                *drift = tried;
                found = true;
            }
        }
    }
    if (found)
        drift->margin = margin_of(drift->error, count);
    return found;
}

static bool rises(const struct segments *segments, size_t index)
{
    return segments->items[index].level > segments->items[index - 1].level;
}

/* The last segment that is reached from `first` by unexpected cuts in one direction. */
static size_t end_of_chain(const struct segments *segments, const bool *expected, size_t first)
{
    size_t last = first;

    while (last + 1 < segments->count && last - first < LONGEST_CHAIN &&
           !(expected && expected[segments->items[last + 1].start]) &&
           rises(segments, last + 1) == rises(segments, first + 1))
        last++;
    return last;
}

struct shifts stats_shifts(struct arena *arena, const double *values, const bool *expected,
                           const struct segments *segments)
{
    struct shifts shifts = { 0 };

    if (segments->count < 2)
        return shifts;

    struct arena scratch = { 0 };
    const struct sums *sums = running_sums(&scratch, values, segments);

    for (size_t first = 0; first + 1 < segments->count;) {
        struct shift *shift = ARENA_PUSH(arena, shifts.items, shifts.count);
        size_t last = end_of_chain(segments, expected, first);

        while (last > first && !find_drift(sums, segments, first, last, shift))
            last--;
        if (last == first)
            *shift = step_at(&scratch, values, segments, ++last);
        first = last;
    }
    arena_release(&scratch);
    return shifts;
}

static double size_of(const struct shift *shift)
{
    return shift->after - shift->before;
}

/* Whether two shifts have no level between them that is sure to have held. */
static bool runs_into(const struct shift *last, const struct shift *next)
{
    return next->earliest < last->latest + SHORTEST_SEGMENT;
}

/* A step is part of the slope beside it, unless it is the larger. Two steps must be alike. */
static bool are_one_slope(const struct shift *last, const struct shift *next)
{
    double ratio = size_of(next) / size_of(last);

    if (last->is_drift || next->is_drift)
        return (last->is_drift || ratio >= 1) && (next->is_drift || ratio <= 1) &&
               next->earliest <= last->latest + SHORTEST_SEGMENT;
    return runs_into(last, next) && ratio > 0.5 && ratio < 2;
}

/* Whether `next` carries on a creep whose latest part is `last`. */
static bool carries_on(const struct shift *last, const struct shift *next, double least)
{
    double larger = fmax(fabs(size_of(last)), fabs(size_of(next)));

    /* Callers may have taken out shifts that have another cause; a creep does not span those. */
    return size_of(last) * size_of(next) > 0 &&
           fabs(next->before - last->after) < fmax(larger, least) &&
           (larger < least || are_one_slope(last, next));
}

/* The last shift of the creep that starts with `first`, which it is itself if there is none. */
static size_t end_of_creep(const struct shifts *shifts, size_t first, double least)
{
    const struct shift *items = shifts->items;
    bool has_slope = false;
    size_t parts = 1;
    size_t last = first;

    if (fabs(size_of(&items[first])) <= items[first].margin)
        return first;
    for (size_t i = first + 1; i < shifts->count; i++) {
        if (fabs(size_of(&items[i])) <= fmin(items[i].margin, least))
            continue;
        if (!carries_on(&items[last], &items[i], least))
            break;
        has_slope |= are_one_slope(&items[last], &items[i]);
        parts++;
        last = i;
    }
    return has_slope || parts >= FEWEST_SMALL_STEPS ? last : first;
}

/* Gives whether it joined any. */
static bool join_neighbours(struct shifts *shifts, double least)
{
    size_t count = 0;

    for (size_t first = 0, last; first < shifts->count; first = last + 1) {
        struct shift joined = shifts->items[first];

        last = end_of_creep(shifts, first, least);
        for (size_t i = first + 1; i <= last; i++) {
            /* A slope's fitted levels overlap those of its neighbours. */
            joined.after = shifts->items[i - 1].is_drift || shifts->items[i].is_drift
                               ? shifts->items[i].after
                               : joined.after + size_of(&shifts->items[i]);
            joined.is_drift = true;
            joined.latest = shifts->items[i].latest;
            joined.error = fmax(joined.error, shifts->items[i].error);
            joined.margin = fmax(joined.margin, shifts->items[i].margin);
        }
        shifts->items[count++] = joined;
    }

    bool has_joined = count < shifts->count;

    shifts->count = count;
    return has_joined;
}

void stats_join_creep(struct shifts *shifts, double least)
{
    /* A drift that is made takes in steps that were not joined to its first part. */
    while (join_neighbours(shifts, least))
        continue;
}
