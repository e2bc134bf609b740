/*
 * The centre of paired differences, from few pairs with heavy tails: a trimmed mean with Yuen's
 * standard error, whose variance a suite of like series moderates (Smyth, 2004).
 */
#ifndef STATS_PAIRED_H
#define STATS_PAIRED_H

#include "base/arena.h"

struct paired_difference {
    double value;
    double variance; /* what the samples within the pair say of its precision; 0 if unknown */
};

struct paired_estimate {
    size_t count;
    double centre;
    double variance; /* of one difference; NaN for a single pair, 0 when they all agree */
    double freedom;
};

/* Requires count > 0. The order of the pairs changes nothing. */
struct paired_estimate stats_paired_estimate(struct arena *scratch,
                                             const struct paired_difference *differences,
                                             size_t count);

/*
 * Draws each variance toward the others', and adds the degrees of freedom that this lends: many
 * where the variances are alike, and few where they differ. A variance of 0 or NaN takes no part.
 */
void stats_paired_moderate(struct paired_estimate *const *estimates, size_t count);

double stats_paired_error(const struct paired_estimate *estimate);

#endif
