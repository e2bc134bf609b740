/*
 * A series as the verdict reads it: one value for each past commit and each run under test.
 * A score is the logarithm of a value, signed so that larger is worse. A series that has a zero or
 * a negative value is scored in multiples of its level instead.
 */
#ifndef GATE_JUDGE_TRACK_H
#define GATE_JUDGE_TRACK_H

#include "gate/judge.h"

enum direction { FASTER = -1, SLOWER = 1 };

/* A change of score, positive when it goes in the direction. */
static inline double toward(enum direction direction, double change)
{
    return direction == SLOWER ? change : -change;
}

struct track {
    const struct suite_series *series;
    const struct row *newest; /* under test */
    double sign;              /* 1 where lower is better, else -1 */
    double linear_unit;       /* 0 for logarithms */
    double tick;              /* in the rows' unit; 0 when unknown */
    bool exact;
    bool timed; /* it has a past and moves in proportion to the runner's speed */

    /*
     * For each commit of the suite, NaN where absent: the median of its runs, and that as a score.
     */
    double *values;
    double *scores;
    size_t commits; /* that have it */
    size_t parent;  /* the newest of them */
    size_t runs;
    double parent_range; /* between the scores of the parent's runs; infinite for a single run */
    double repeat_noise; /* the deviation among runs of one commit; 0 without any */

    /* For each run under test, NaN where absent. */
    double *head_values;
    double *head_scores;
    size_t head_runs;
};

struct tracks {
    const struct suite *suite;
    struct track *items;
    size_t count;
    size_t commit_count;
    const char **cpu_models; /* for each commit; NULL when unknown */
};

struct tracks tracks_read(struct arena *arena, const struct suite *suite);

double track_score(const struct track *track, double value);

/* The least change of score from `base` that the policy counts; infinite if none can. */
double track_least_change(const struct track *track, double base, enum direction direction);

/* How much of the change of score between two values the clock's rounding could have made. */
double track_rounding(const struct track *track, double base, double head);

/* A little under two, since the level of a noisy series is itself an estimate. */
#define DOUBLING 1.9

/* Whether a value is this many times as bad as a level, and by enough for the policy to count. */
bool track_is_worse_by(const struct track *track, double value, double level, double times);

/* Copies the numbers that are not NaN, and gives their count. */
size_t copy_known(const double *numbers, size_t count, double *out);

#endif
