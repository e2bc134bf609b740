/* Judging two commands that were run in turns on one machine. */
#ifndef GATE_PAIRED_PAIRED_H
#define GATE_PAIRED_PAIRED_H

#include "gate/judge.h"

/*
 * Judges as judge_suite does a suite of one past run and one head run, whose rows hold one sample
 * for each round. It may be asked after every round: an undecided series is a suspect. `is_last`
 * points to a bool; only the last look gives intervals and reasons, and it settles for less.
 */
struct finding *judge_paired(struct arena *arena, const struct suite *suite, void *is_last);

#endif
