/* Student's t distribution and what is built on it. Degrees of freedom may be infinite. */
#ifndef STATS_STUDENT_H
#define STATS_STUDENT_H

#include "stats/descriptive.h"

/* The chance of a value above `t`; NaN without positive degrees of freedom. */
double stats_t_tail(double t, double freedom);
/* The inverse: the value exceeded with that chance. Chances under 1e-12 count as 1e-12. */
double stats_t_critical(double tail, double freedom);

struct interval {
    double low;
    double high;
};

struct welch {
    double difference; /* head's mean minus base's */
    double standard_error;
    double freedom;
    double p_value; /* two-sided */
    struct interval interval;
};

/*
 * Welch's test for a difference of means. With under two values on a side, all but the difference
 * is NaN. Two constant sides give a p-value of 1 when they are equal and 0 when they are not.
 */
struct welch stats_welch(struct moments base, struct moments head, double confidence);

/* Where one more value from the same normal source will fall; NaN for under two values. */
struct interval stats_prediction_interval(struct moments past, double confidence);

/*
 * Šidák's adjustment for making `tests` tests at once: the level at which to make each so that any
 * errs with chance `level`.
 */
double stats_level_per_test(double level, size_t tests);

#endif
