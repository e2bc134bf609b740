/*
 * Cutting a noisy sequence into level stretches. A cost that grows only logarithmically with the
 * distance from the level proposes the cuts, so an outlier does not make one. A cut is kept only
 * if the order of the values around it would be rare among their permutations.
 */
#ifndef STATS_SEGMENTS_H
#define STATS_SEGMENTS_H

#include <stdbool.h>

#include "base/arena.h"

/* Fewer values than this away from their level are outliers. */
enum { SHORTEST_SEGMENT = 3 };

struct segment {
    size_t start;
    size_t end; /* one past its last value */
    double level;
};

/* In order; together they cover the sequence. */
struct segments {
    struct segment *items;
    size_t count;
    double noise; /* a value's usual deviation from its level; above 0 */
};

/*
 * `values` are finite logarithms, at least one. Where `expected[i]` is set, a cut before value i
 * needs no evidence; `expected` may be NULL.
 */
struct segments stats_segment(struct arena *arena, const double *values, size_t count,
                              const bool *expected);

/* The places where a segment, not the first, may as well start. They include its own start. */
void stats_segment_start_range(const double *values, const struct segments *segments, size_t index,
                               size_t *earliest, size_t *latest);

#endif
