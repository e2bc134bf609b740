/* Whether a cost grew from one profile to the other, beyond sampling error and machines' speed. */
#ifndef EXPLAIN_NOISE_H
#define EXPLAIN_NOISE_H

#include "explain/sites.h"

/* What some stacks cost on each side. */
struct cost {
    double value[SIDES];
    double variance[SIDES];
};

struct noise {
    double sample_weight[SIDES]; /* what one sample adds; tiny where costs were counted exactly */
    double errors;               /* how many standard errors count as growth */
    double drift;                /* of one line's cost between runs, as a standard deviation */
    double prior;                /* the cost on each side that stands for "the speed is the same" */
};

/*
 * `candidates` is how many costs will be tested. With `speed_may_differ`, one side's machine may
 * have been slower, and the rest of the profile shows by how much.
 */
struct noise noise_of(const struct cost *total, size_t candidates, bool speed_may_differ);

void cost_add(struct cost *cost, size_t side, const struct chain *chain);
struct cost cost_less(const struct cost *whole, const struct cost *part);

/* Head over base for code that did not change, going by `rest`. */
double noise_slowdown(const struct noise *noise, const struct cost *rest);

/* The standard error of the head's cost less `ratio` times the base's, if that is truly 0. */
double noise_error(const struct noise *noise, const struct cost *cost, double ratio);

/* How far from that noise may take it. `spread` is the standard error of the ratio's logarithm. */
double noise_margin(const struct noise *noise, const struct cost *cost, double ratio,
                    double spread);

/* Whether the cost grew both in amount and by more than the rest did. */
bool noise_is_exceeded(const struct noise *noise, const struct cost *cost, const struct cost *rest);

/* How well "only this grew" fits the samples: the G statistic of the two by two table. */
double noise_contrast(const struct noise *noise, const struct cost *cost, const struct cost *rest);

#endif
