/* Seeded random numbers from GSL's taus2: one seed gives one stream on every machine. */
#ifndef STATS_RANDOM_H
#define STATS_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/* Holds the generator's state itself, so it is copied by assignment and needs no release. */
struct random {
    unsigned long state[3];
};

struct random random_seeded(uint64_t seed);

/* Strictly between 0 and 1. */
double random_uniform(struct random *random);

/* From 0 to count - 1, for a count from 1 to 2^32 - 1. */
size_t random_below(struct random *random, size_t count);

/* With mean 0 and deviation 1. */
double random_normal(struct random *random);

/* Distributed as the `rank`th smallest, from 1, of `count` uniform numbers; in constant time. */
double random_order_statistic(struct random *random, size_t rank, size_t count);

#endif
