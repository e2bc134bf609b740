/* From the suites of a check to its one verdict. */
#ifndef CLI_CHECKING_CHECKING_H
#define CLI_CHECKING_CHECKING_H

#include "cli/checking/sides.h"
#include "cli/judging/judging.h"

struct checked_suite {
    const struct suite_config *config;
    struct suite_job job;
    struct suite_result result;
    struct rows head; /* its run: the median of the rounds, or what the head alone gave */
    bool is_skipped;
};

struct check {
    struct sides sides;
    struct checked_suite *suites;
    size_t count;
    bool has_all_suites; /* none was left out by a flag */
    /* Filled in by check_measure. */
    const struct provenance *runs[SIDE_COUNT];
    const struct host *host;
    struct placed_acceptances acceptances;
    struct verdict *parts;
    size_t part_count;
    const struct checked_suite *failed; /* whose head could not be built or run */
};

/* Builds and measures each suite in turn, and judges those that could be paired. */
bool check_measure(struct context *context, struct check *check, struct error *err);

/* Stores the head's run and both sides' rounds, if a database is named. */
bool check_store(struct context *context, const struct check *check, struct error *err);

/* Judges the other suites by the stored history, and joins the verdicts. */
bool check_conclude(struct context *context, struct check *check, struct judgement *out,
                    struct error *err);

/* What to tell the pull request when the head has failed. */
struct verdict check_failure_verdict(struct arena *arena, const struct check *check,
                                     const char *message);

#endif
