#include "stats/student.h"

#include <math.h>

#include <gsl/gsl_cdf.h>

/* GSL's inverse loses accuracy further out, and gives NaN for infinite degrees of freedom. */
static const double smallest_tail = 1e-12;
static const double as_good_as_normal = 1e7;

double stats_t_tail(double t, double freedom)
{
    if (isnan(t) || !(freedom > 0))
        return NAN;
    if (fabs(t) > 1e100)
        return t > 0 ? 0 : 1;
    return freedom > as_good_as_normal ? gsl_cdf_ugaussian_Q(t) : gsl_cdf_tdist_Q(t, freedom);
}

double stats_t_critical(double tail, double freedom)
{
    if (isnan(tail) || !(freedom > 0))
        return NAN;
    tail = fmin(fmax(tail, smallest_tail), 1 - smallest_tail);
    return freedom > as_good_as_normal ? gsl_cdf_ugaussian_Qinv(tail)
                                       : gsl_cdf_tdist_Qinv(tail, freedom);
}
