/* What the past shows of each series: its level, its real steps, and how far it strays. */
#ifndef GATE_JUDGE_HISTORY_H
#define GATE_JUDGE_HISTORY_H

#include "gate/judge/course.h"

struct history {
    struct habit measured;
    struct habit corrected; /* with the runner's pace taken out */
    bool is_paced;          /* else taking it out only adds noise, and the two habits are one */
    double *levelled;       /* the scores as they would read had every step come before them */
    double level;           /* the established value: the median of the latest commits at it */
    size_t level_commits;
    double moves;  /* how many changes the habits rest on */
    double spread; /* the usual relative deviation within a run; NaN when unknown */
};

struct histories {
    struct history *items; /* one for each track; zeroed for a track with no past */
    double typical;        /* the median deviation of the timed series; NaN without any */
    double large_move;     /* one that one in five of them have made at some time */
    /* The worst stray among the timed series of a commit, in their own deviations. */
    double common_stray; /* which one commit in five exceeds */
    double worst_stray;
};

struct histories histories_learn(struct arena *arena, const struct tracks *tracks);

/* A row's relative deviation within its run; NaN when unknown. */
double row_spread(const struct row *row);

#endif
