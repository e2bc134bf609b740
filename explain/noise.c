#include "explain/noise.h"

#include <math.h>

#include "stats/student.h"

/* The chance that noise alone makes any line seem to have grown. */
#define FALSE_ALARM 0.005
/* On one machine, two runs of the same line differ by about this much, whatever the samples. */
#define STEADY_DRIFT 0.02
/* Between machines or under load, lines do not slow down alike... */
#define MACHINE_DRIFT 0.05
/* ...and the less so the more the machines differ, by this part of the logarithm of their ratio. */
#define DRIFT_PER_SLOWDOWN 0.2
/*
 * The rest is taken to have this many more samples on each side. Where there is no rest, a line
 * must then take over five times as long before a slower machine is ruled out.
 */
#define PRIOR_SAMPLES 10
/* A prior this many times the profile leaves the rest no say. */
#define CERTAIN 1e3
/* An exact count is taken for this many samples, which keeps every quotient finite. */
#define EXACT_SAMPLES 1e9

struct noise noise_of(const struct cost *total, size_t candidates, bool speed_may_differ)
{
    double larger = fmax(SMALLEST_COST, fmax(total->value[BASE], total->value[HEAD]));
    struct noise noise = {
        .errors = stats_t_critical(FALSE_ALARM / fmax(1, (double)candidates), INFINITY),
        .drift = total->variance[HEAD] > 0 ? STEADY_DRIFT : 0,
        .prior = CERTAIN * larger,
    };

    for (size_t side = 0; side < SIDES; side++)
        noise.sample_weight[side] =
            fmax(larger / EXACT_SAMPLES,
                 total->value[side] > 0 ? total->variance[side] / total->value[side] : 0);
    if (speed_may_differ && total->value[BASE] > 0) {
        noise.drift = MACHINE_DRIFT;
        noise.prior = PRIOR_SAMPLES * fmax(noise.sample_weight[BASE], noise.sample_weight[HEAD]);
    }
    return noise;
}

void cost_add(struct cost *cost, size_t side, const struct chain *chain)
{
    cost->value[side] += fmax(0, chain->value);
    cost->variance[side] += chain->variance;
}

struct cost cost_less(const struct cost *whole, const struct cost *part)
{
    struct cost rest;

    for (size_t side = 0; side < SIDES; side++) {
        rest.value[side] = fmax(0, whole->value[side] - part->value[side]);
        rest.variance[side] = fmax(0, whole->variance[side] - part->variance[side]);
    }
    return rest;
}

double noise_slowdown(const struct noise *noise, const struct cost *rest)
{
    return (rest->value[HEAD] + noise->prior) / (rest->value[BASE] + noise->prior);
}

double noise_error(const struct noise *noise, const struct cost *cost, double ratio)
{
    const double *weight = noise->sample_weight;
    /* Both sides estimate the base's cost, since a short profile may have missed the line. */
    double base = (cost->value[BASE] / weight[BASE] + cost->value[HEAD] / weight[HEAD]) /
                  (1 / weight[BASE] + ratio / weight[HEAD]);
    double usual = cost->value[BASE] * weight[BASE] + cost->value[HEAD] * weight[HEAD];
    /* Samples of waits and of allocations weigh more on some lines than on others. */
    double dispersion = usual > 0 ? (cost->variance[BASE] + cost->variance[HEAD]) / usual : 0;

    return sqrt(dispersion * base * ratio * (weight[HEAD] + ratio * weight[BASE]));
}

double noise_margin(const struct noise *noise, const struct cost *cost, double ratio, double spread)
{
    return hypot(noise->errors * noise_error(noise, cost, ratio),
                 ratio * cost->value[BASE] * expm1(noise->errors * spread));
}

static bool exceeds(const struct noise *noise, const struct cost *cost, double ratio, double spread)
{
    return cost->value[HEAD] - ratio * cost->value[BASE] > noise_margin(noise, cost, ratio, spread);
}

bool noise_is_exceeded(const struct noise *noise, const struct cost *cost, const struct cost *rest)
{
    double slowdown = noise_slowdown(noise, rest);
    /* If the machine alone differed, then it differed by as much as the whole profile did. */
    double overall = (cost->value[HEAD] + rest->value[HEAD] + noise->prior) /
                     (cost->value[BASE] + rest->value[BASE] + noise->prior);
    double variance = pow(noise->drift + DRIFT_PER_SLOWDOWN * fabs(log(overall)), 2);

    for (size_t side = 0; side < SIDES; side++)
        variance += noise->sample_weight[side] / (rest->value[side] + noise->prior);
    /* A run of fixed length gives a slow line its time by taking it from the rest. */
    return exceeds(noise, cost, slowdown, sqrt(variance)) &&
           exceeds(noise, cost, 1, fmin(noise->drift, STEADY_DRIFT));
}

double noise_contrast(const struct noise *noise, const struct cost *cost, const struct cost *rest)
{
    double inside[SIDES];
    double outside[SIDES];
    double sum = 0;

    for (size_t side = 0; side < SIDES; side++) {
        inside[side] = cost->value[side] / noise->sample_weight[side];
        outside[side] = (rest->value[side] + noise->prior) / noise->sample_weight[side];
    }

    double share = (inside[BASE] + inside[HEAD]) /
                   (inside[BASE] + inside[HEAD] + outside[BASE] + outside[HEAD]);

    for (size_t side = 0; side < SIDES; side++) {
        double part = inside[side] / (inside[side] + outside[side]);

        sum += part > 0 ? inside[side] * log(part / share) : 0;
        sum += outside[side] * (log1p(-part) - log1p(-share));
    }
    return 2 * sum;
}
