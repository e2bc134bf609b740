#include "gate/judge/scale.h"

#include <math.h>

/* Taken for a row that gives a deviation but no count. */
static const double likely_sample_count = 30;

static double bounded(double score)
{
    return fabs(score) > LARGEST_SCORE ? copysign(LARGEST_SCORE, score) : score;
}

double scale_score(const struct scale *scale, double value)
{
    return scale->sign * (scale->unit == 0 ? log(value) : bounded(value / scale->unit));
}

double scale_move(const struct scale *scale, double value, double change)
{
    return scale->unit == 0 ? value * exp(scale->sign * change)
                            : value + scale->sign * change * scale->unit;
}

double scale_rounding(const struct scale *scale, double base, double head)
{
    if (scale->unit > 0)
        return bounded((scale->base_resolution + scale->head_resolution) / 2 / scale->unit);

    bool has_risen = head > base || (head == base && scale->sign > 0);
    double of_lower = has_risen ? scale->base_resolution : scale->head_resolution;
    double of_higher = has_risen ? scale->head_resolution : scale->base_resolution;

    return log1p(of_lower / 2 / fmin(base, head)) -
           log1p(-of_higher / 2 / fmax(fmax(base, head), of_higher));
}

struct sampled_run scale_sampled_run(const struct scale *scale, const struct row *row)
{
    double spread = bounded(row->stddev / (scale->unit > 0 ? scale->unit : row->value));
    double count = row->n > 0 ? (double)row->n : likely_sample_count;

    return (struct sampled_run){
        .score = scale_score(scale, row->value),
        .unit = scale->unit,
        .error = spread > 0 ? spread / sqrt(count) : 0,
        .samples = row->samples.values,
        .count = row->samples.count,
        .launch_sizes = row->samples.launch_sizes,
        .launch_count = row->samples.launch_count,
    };
}
