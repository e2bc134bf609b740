/* Student's t distribution. Degrees of freedom may be infinite. */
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

#endif
