/*
 * Taking out the noise that sequences measured together have in common: the machine's speed, by
 * as much as each sequence responds to it, and what disturbed its neighbours at the same moment.
 * Only deviations from levels are taken out, so every lasting change stays where it is.
 */
#ifndef STATS_SHARED_NOISE_H
#define STATS_SHARED_NOISE_H

#include "stats/segments.h"

/* With fewer sequences than this, a change of one cannot be told from a change of all. */
enum { PANEL_QUORUM = 3 };

/* Finite logarithms at some of a panel's moments, in ascending order of moment; at least one. */
struct strand {
    double *values;
    size_t *moments;
    size_t count;
};

/* Strands that are alike should be next to each other, as sorting by name makes them. */
struct panel {
    struct strand *strands;
    size_t count;
    size_t moment_count;
};

/* The movement of the panel as a whole, at the moments that have a quorum; it may be empty. */
struct common_course {
    struct strand strand;
    struct segments segments;
    double least_step; /* a smaller one may be only one strand's change tugging at the median */
};

/* Corrects the strands' values in place. */
struct common_course stats_remove_shared_noise(struct arena *arena, const struct panel *panel);

/* For stats_segment: which of a strand's values are its first after a cut of the course. */
const bool *stats_course_cuts(struct arena *arena, const struct common_course *course,
                              const struct strand *strand);

#endif
