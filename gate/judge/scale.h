/*
 * Between a series' values and the scores that the statistics use. A score is the logarithm of a
 * value, signed so that larger is worse; with a zero or negative value it is a multiple of a unit.
 */
#ifndef GATE_JUDGE_SCALE_H
#define GATE_JUDGE_SCALE_H

#include "base/row.h"
#include "stats/bootstrap.h"

struct scale {
    double sign; /* 1 where lower is better, else -1 */
    double unit; /* 0 for logarithms */
    /* Of the clock or of the printed digits; 0 where a value is exact. */
    double base_resolution;
    double head_resolution;
};

double scale_score(const struct scale *scale, double value);

/* The value whose score is higher by `change`; the very same value for no change. */
double scale_move(const struct scale *scale, double value, double change);

/* How much of the change of score between two values rounding could have made. */
double scale_rounding(const struct scale *scale, double base, double head);

/* A row as the bootstrap takes it. */
struct sampled_run scale_sampled_run(const struct scale *scale, const struct row *row);

#endif
