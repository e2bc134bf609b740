/* The course of one series through its history: its real steps, and the noise between them. */
#ifndef GATE_JUDGE_COURSE_H
#define GATE_JUDGE_COURSE_H

#include "gate/judge/pace.h"
#include "gate/judge/track.h"

/* Strays are counted in this many of the latest commits. */
enum { STRAY_COMMITS = 50 };

/* A series without its gaps, and room to work on it. */
struct course {
    size_t count;
    size_t *commits;
    double *scores;
    double *steps; /* the real step that each entry took from the one before; mostly 0 */
    double *work;
};

/* How a series moves from commit to commit, real steps apart. All are changes of score. */
struct habit {
    double floor; /* the least deviation that is believed of it; above 0 */
    double usual; /* the deviation of a run that its ordinary moves imply */
    double rare;  /* the one that its largest moves imply, which heavy tails make far greater */
    double worst; /* the furthest that one commit has stood out from both its neighbours */
    double before_parent; /* its largest move before the parent's own */
    double slow_mode;     /* the reach of a slower level that it keeps visiting; 0 without one */
    size_t settled;       /* the first commit at the present level */
};

/* Fills a course that has room for every run. `paces`, unless NULL, are taken out of it. */
void course_follow(const struct track *track, const struct pace *paces, struct course *course);

/* Also finds the course's real steps, and moves everything before each to the level after it. */
struct habit course_habit(const struct track *track, struct course *course);

/* A quantile of the sizes of the moves before the entry `end`, steps apart; 0 without any. */
double course_move_quantile(const struct course *course, size_t end, double share);

/* How far an inner entry lies above both its neighbours; negative when it does not. */
double course_stray(const struct course *course, size_t at);

#endif
