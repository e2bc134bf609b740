#include "stats/random.h"

#include <gsl/gsl_randist.h>

struct random random_seeded(uint64_t seed)
{
    struct random random;

    /* SplitMix64, so that neighbouring seeds give unrelated streams. */
    for (size_t i = 0; i < 4; i++) {
        uint64_t bits = seed += 0x9e3779b97f4a7c15;

        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
        random.state[i] = bits ^ bits >> 31;
    }
    return random;
}

static unsigned long next_integer(void *random)
{
    return (unsigned long)(random_bits(random) >> 32);
}

static double next_real(void *random)
{
    return random_uniform(random);
}

/* Lets GSL's distributions draw from this generator, which is several times faster than its own. */
static const gsl_rng_type as_gsl = {
    .name = "xoshiro256++", .max = UINT32_MAX, .get = next_integer, .get_double = next_real
};

double random_normal(struct random *random)
{
    return gsl_ran_gaussian_ziggurat(&(gsl_rng){ &as_gsl, random }, 1);
}

double random_order_statistic(struct random *random, size_t rank, size_t count)
{
    return gsl_ran_beta(&(gsl_rng){ &as_gsl, random }, (double)rank, (double)(count - rank + 1));
}
