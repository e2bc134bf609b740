/* What a verdict is made from. */
#ifndef GATE_INPUT_H
#define GATE_INPUT_H

#include "gate/accepted.h"
#include "gate/runs.h"

/* What is expected of a commit is what this many of the base's measured commits have. */
enum { RECENT_COMMITS = 3 };

struct gate_input {
    const struct rows *base;  /* in commit order, oldest first; may hold more than is comparable */
    const struct rows *head;  /* the runs of the commit under test, oldest first */
    size_t later_base_rows;   /* the base's last rows, if they are from after the base commit */
    struct rows other_checks; /* of that commit, but of other workflows or not selected */
    struct run_selection selection;
    const struct policy *policy;
    struct placed_acceptances acceptances;
    const char *base_sha;     /* the base commit, measured or not; may be NULL */
    struct strings ancestors; /* the base commit and those before it, nearest first */
    struct strings notes;     /* on how the base and its policy were found */
    bool is_stored; /* the baseline is from the database, so `accept` and `ingest` can help */
    bool predates_history; /* the base branch has results, but only after the base commit */
    bool is_of_files;      /* both sides were named by hand, and may be of different suites */
    bool reads_comments;   /* a maintainer can accept in a comment */
    bool is_one_job;       /* the head is one job's output, so the other jobs are not absent */
    /* Takes the place of judge_suite, for runs that were paired on one machine; may be NULL. */
    struct finding *(*judge)(struct arena *arena, const struct suite *suite, void *data);
    void *judge_data;
};

#endif
