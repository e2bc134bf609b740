/* Measuring one suite on two revisions: the builds, the rounds, and what to do when a side fails.
 */
#ifndef MEASURE_SUITE_RUN_H
#define MEASURE_SUITE_RUN_H

#include "measure/build.h"
#include "measure/turns.h"

struct suite_job {
    const struct workshop *workshop;
    const struct suite_config *suite;
    struct revision revisions[SIDE_COUNT]; /* with no base, only the head is measured */
    /* As each revision's own file has it, for where the suite's recipe fails. May be NULL. */
    const struct recipe *own_recipes[SIDE_COUNT];
    const char *folder; /* for the builds */
    int seed;
};

struct suite_result {
    struct build builds[SIDE_COUNT];
    struct turns turns;
    struct turns_result rounds;
    bool is_paired;
    struct rows head_alone;    /* one run, if it is not paired */
    struct rows base_own;      /* one run with its own benchmark files, if the head changed them */
    const char *base_failure;  /* why not; NULL if there is no base */
    struct strings last_lines; /* of the output of the side that failed */
    struct strings notes;
};

/* A head that cannot be built or run is an ERROR_INPUT. A base that cannot is no error. */
bool suite_run(struct arena *arena, const struct suite_job *job, const struct round_judge *judge,
               struct suite_result *out, struct error *err);

/*
 * Whether the suite's `paths` leave out all that differs between the revisions. Where a pattern
 * selects no file at all, and so may be misspelt, they never do.
 */
bool suite_is_unaffected(struct arena *arena, const struct suite_job *job, bool *out,
                         struct error *err);

#endif
