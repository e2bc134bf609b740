/*
 * A test and an interval for the centre of paired differences that stay valid however often one
 * looks. It bets on the side of a supposed centre that each difference falls on. If differences
 * are symmetric about that centre, as running each pair in random order makes them for equal
 * programs, the game is fair, and the stake ever grows 1/level times with chance at most `level`
 * (Ville's inequality). No bet can win or lose more than the stake, so an outlier is just one vote.
 */
#ifndef STATS_SEQUENTIAL_H
#define STATS_SEQUENTIAL_H

#include <stdbool.h>

#include "stats/student.h"

/* Finite differences of logarithms. */
struct differences {
    const double *values;
    size_t count;
};

/* Whether the centre is shown to be above, or below, the bound. */
bool stats_shown_above(struct differences differences, double bound, double level);
bool stats_shown_below(struct differences differences, double bound, double level);

/* The centres that are not ruled out, at `level` on each side. With few pairs it is unbounded. */
struct interval stats_anytime_interval(struct differences differences, double level);

/* Two-sided, for a centre of 0. */
double stats_anytime_p(struct differences differences);

#endif
