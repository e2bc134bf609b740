#include "stats/random.h"

#include <assert.h>

#include <gsl/gsl_randist.h>

#define GENERATOR(random) (&(gsl_rng){ gsl_rng_taus2, (random)->state })

struct random random_seeded(uint64_t seed)
{
    struct random random = { 0 };

    assert(gsl_rng_taus2->size <= sizeof random.state);
    /* GSL reads 32 bits of a seed, and takes 0 for 1. */
    gsl_rng_set(GENERATOR(&random), (unsigned long)(seed % UINT32_MAX) + 1);
    return random;
}

double random_uniform(struct random *random)
{
    return gsl_rng_uniform_pos(GENERATOR(random));
}

size_t random_below(struct random *random, size_t count)
{
    return gsl_rng_uniform_int(GENERATOR(random), count);
}

double random_normal(struct random *random)
{
    return gsl_ran_gaussian_ziggurat(GENERATOR(random), 1);
}

double random_order_statistic(struct random *random, size_t rank, size_t count)
{
    return gsl_ran_beta(GENERATOR(random), (double)rank, (double)(count - rank + 1));
}
