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

static struct interval around(double centre, double error, double freedom, double confidence)
{
    double margin = error * stats_t_critical((1 - confidence) / 2, freedom);

    return (struct interval){ centre - margin, centre + margin };
}

struct welch stats_welch(struct moments base, struct moments head, double confidence)
{
    struct welch test = { head.mean - base.mean, NAN, NAN, NAN, { NAN, NAN } };

    if (base.count < 2 || head.count < 2)
        return test;
    double base_error = base.stddev / sqrt((double)base.count);

    test.standard_error = hypot(base_error, head.stddev / sqrt((double)head.count));
    if (test.standard_error == 0) {
        test.freedom = (double)(base.count + head.count - 2);
        test.p_value = test.difference == 0;
    } else {
        double share = pow(base_error / test.standard_error, 2);

        test.freedom = 1 / (share * share / (double)(base.count - 1) +
                            (1 - share) * (1 - share) / (double)(head.count - 1));
        test.p_value = 2 * stats_t_tail(fabs(test.difference) / test.standard_error, test.freedom);
    }
    test.interval = around(test.difference, test.standard_error, test.freedom, confidence);
    return test;
}

struct interval stats_prediction_interval(struct moments past, double confidence)
{
    double count = (double)past.count;

    if (past.count < 2)
        return (struct interval){ NAN, NAN };
    return around(past.mean, past.stddev * sqrt(1 + 1 / count), count - 1, confidence);
}

double stats_level_per_test(double level, size_t tests)
{
    return tests > 1 ? -expm1(log1p(-level) / (double)tests) : level;
}
