#include "stats/paired.h"

#include <math.h>

#include <gsl/gsl_sf_psi.h>

#include "stats/descriptive.h"

enum {
    /* One pair in this many is cut off each end. Up to this many, none can be spared. */
    TRIM_ONE_IN = 5,
    /* However alike a suite looks, its tails are not normal, so it lends no more than this. */
    MOST_LENT_FREEDOM = 20
};

/*
 * A pair counts less where its samples scatter, as they do when the machine is disturbed. Adding
 * the usual variance stands for the noise between processes, which samples do not show.
 */
static double *weights_of(struct arena *scratch, const struct paired_difference *differences,
                          size_t count)
{
    double *weights = ARENA_ARRAY(scratch, double, count);

    for (size_t i = 0; i < count; i++)
        weights[i] = differences[i].variance;

    double usual = stats_select_median(weights, count);

    for (size_t i = 0; i < count; i++)
        weights[i] = usual > 0 ? usual / (usual + differences[i].variance) : 1;
    return weights;
}

struct paired_estimate stats_paired_estimate(struct arena *scratch,
                                             const struct paired_difference *differences,
                                             size_t count)
{
    const double *weights = weights_of(scratch, differences, count);
    double *sorted = ARENA_ARRAY(scratch, double, count);
    size_t cut = count > TRIM_ONE_IN ? count / TRIM_ONE_IN : 0;
    double kept = (double)(count - 2 * cut);

    for (size_t i = 0; i < count; i++)
        sorted[i] = differences[i].value;
    stats_sort(sorted, count);

    /* Sums are taken from the lowest kept value, so that equal values give exactly no variance. */
    double low = sorted[cut];
    double range = sorted[count - 1 - cut] - low;
    double kept_sum = 0, kept_weight = 0, clipped_sum = 0, weight = 0, squares = 0;

    for (size_t i = 0; i < count; i++) {
        double value = differences[i].value - low;
        double clipped = fmin(fmax(value, 0), range);

        kept_sum += value == clipped ? weights[i] * value : 0;
        kept_weight += value == clipped ? weights[i] : 0;
        clipped_sum += weights[i] * clipped;
        weight += weights[i];
    }
    for (size_t i = 0; i < count; i++) {
        double clipped = fmin(fmax(differences[i].value - low, 0), range);

        squares += weights[i] * pow(clipped - clipped_sum / weight, 2);
    }

    double spread = squares / weight * (double)count * (double)count;

    return (struct paired_estimate){ .count = count,
                                     .centre = low + kept_sum / kept_weight,
                                     .variance = count > 1 ? spread / (kept * (kept - 1)) : NAN,
                                     .freedom = kept - 1 };
}

/* The logarithm of the variance, less the bias that few degrees of freedom give it. */
static double log_variance(const struct paired_estimate *estimate)
{
    double half = estimate->freedom / 2;

    return log(estimate->variance) - gsl_sf_psi(half) + log(half);
}

void stats_paired_moderate(struct paired_estimate *const *estimates, size_t count)
{
    double lenders = 0, freedom = 0, mean = 0, by_chance = 0, squares = 0;

    for (size_t i = 0; i < count; i++) {
        if (!(estimates[i]->variance > 0))
            continue;
        lenders++;
        freedom += estimates[i]->freedom;
        mean += log_variance(estimates[i]);
        by_chance += gsl_sf_psi_1(estimates[i]->freedom / 2);
    }
    if (lenders < 2)
        return;
    mean /= lenders;
    for (size_t i = 0; i < count; i++)
        if (estimates[i]->variance > 0)
            squares += pow(log_variance(estimates[i]) - mean, 2);

    /*
     * Three things limit what is lent: how much the true variances differ (the first term inverts
     * the trigamma function's expansion), the tails, and half of what the other series know.
     */
    double excess = fmax(0, squares / (lenders - 1) - by_chance / lenders);
    double others = freedom * (lenders - 1) / lenders;
    double lent = 1 / (excess / (1 + sqrt(1 + 2 * excess)) + 1.0 / MOST_LENT_FREEDOM + 2 / others);

    for (size_t i = 0; i < count; i++) {
        struct paired_estimate *own = estimates[i];

        if (!(own->variance > 0))
            continue;
        own->variance = (lent * exp(mean) + own->freedom * own->variance) / (lent + own->freedom);
        own->freedom += lent;
    }
}

double stats_paired_error(const struct paired_estimate *estimate)
{
    return sqrt(estimate->variance / (double)estimate->count);
}
