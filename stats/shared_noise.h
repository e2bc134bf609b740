/*
 * Taking out the noise that sequences measured together have in common: the machine's speed, by
 * as much as each sequence responds to it, and what disturbed its neighbours at the same time.
 * Only deviations from levels are taken out, so every lasting change stays where it is.
 */
#ifndef STATS_SHARED_NOISE_H
#define STATS_SHARED_NOISE_H

#include "stats/segments.h"

/* With fewer sequences than this, a change of one cannot be told from a change of all. */
enum { PANEL_QUORUM = 3 };

/* Finite logarithms at some of a panel's times, in ascending order of time; at least one. */
struct sequence {
    double *values;
    size_t *times;
    size_t count;
};

/* Sequences that are alike should be next to each other, as sorting by name makes them. */
struct panel {
    struct sequence *sequences;
    size_t count;
    size_t time_count;
};

/* The movement of the panel as a whole, at the times that have a quorum; it may be empty. */
struct common_trend {
    struct sequence sequence;
    struct segments segments;
    double least_step; /* a smaller one may be only one sequence's change tugging at the median */
};

/* Corrects the sequences' values in place. */
struct common_trend stats_remove_shared_noise(struct arena *arena, const struct panel *panel);

/* For stats_segment: which of a sequence's values are its first after a cut of the common trend. */
const bool *stats_common_cuts(struct arena *arena, const struct common_trend *common,
                              const struct sequence *sequence);

#endif
