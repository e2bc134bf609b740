/* How much slower the runner was in one run than in another: the median change of the suite. */
#ifndef GATE_JUDGE_PACE_H
#define GATE_JUDGE_PACE_H

#include <stddef.h>

/* Fewer series than this say too little about the runner, and their pace is 0. */
enum { PACE_QUORUM = 5 };

struct pace {
    double median;
    double without_lower; /* the median, had one of the changes under it been left out */
    double without_higher;
};

/* Rearranges the changes. */
struct pace pace_of(double *changes, size_t count);

/* The pace as the other series show it, so that none explains away its own change. */
static inline double pace_without(const struct pace *pace, double change)
{
    if (change < pace->median)
        return pace->without_lower;
    if (change > pace->median)
        return pace->without_higher;
    return (pace->without_lower + pace->without_higher) / 2;
}

#endif
