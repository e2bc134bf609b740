/* Judging two sides that were run in turns on one machine. docs/ab.md has the method. */
#ifndef GATE_PAIRED_PAIRED_H
#define GATE_PAIRED_PAIRED_H

#include "gate/judge.h"
#include "gate/paired/rounds.h"

enum {
    /* Fewer rounds say next to nothing about the noise. */
    PAIRED_ROUNDS_TO_DECIDE = 3,
    /*
     * A time may have two modes, chosen anew by each process. Then three rounds agree on a false
     * change one time in 64, with no sign of noise, and five rounds one time in 1,024.
     */
    PAIRED_ROUNDS_TO_FLAG = 5
};

struct paired_look {
    const struct rounds *base;
    const struct rounds *head;
    size_t sharing; /* how many comparisons share one verdict's chance of a false alarm */
    bool is_last;   /* no more rounds will come, so it settles for less */
};

/*
 * Judges as judge_suite does a suite of one past run and one head run, whose rows are those of
 * rounds_rows. It may be asked after every round: an undecided series is a suspect.
 */
struct finding *judge_paired(struct arena *arena, const struct suite *suite, void *paired_look);

#endif
