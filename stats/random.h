/* Seeded random numbers (xoshiro256++): one seed gives one stream on every machine. */
#ifndef STATS_RANDOM_H
#define STATS_RANDOM_H

#include <stddef.h>
#include <stdint.h>

struct random {
    uint64_t state[4];
};

struct random random_seeded(uint64_t seed);

static inline uint64_t random_rotate(uint64_t bits, int by)
{
    return bits << by | bits >> (64 - by);
}

static inline uint64_t random_bits(struct random *random)
{
    uint64_t *state = random->state;
    uint64_t bits = random_rotate(state[0] + state[3], 23) + state[0];
    uint64_t shifted = state[1] << 17;

    state[2] ^= state[0];
    state[3] ^= state[1];
    state[1] ^= state[2];
    state[0] ^= state[3];
    state[2] ^= shifted;
    state[3] = random_rotate(state[3], 45);
    return bits;
}

/* Strictly between 0 and 1. */
static inline double random_uniform(struct random *random)
{
    return ((double)(random_bits(random) >> 12) + 0.5) * 0x1p-52;
}

/* From 0 to count - 1, for a count above 0. */
static inline size_t random_below(struct random *random, size_t count)
{
    return (size_t)(random_uniform(random) * (double)count);
}

/* With mean 0 and deviation 1. */
double random_normal(struct random *random);

/* Distributed as the `rank`th smallest, from 1, of `count` uniform numbers; in constant time. */
double random_order_statistic(struct random *random, size_t rank, size_t count);

#endif
