/* What the parts of an update share: the history, the record, and how the one enters the other. */
#ifndef TRENDS_REGRESSIONS_REVIEW_H
#define TRENDS_REGRESSIONS_REVIEW_H

#include "base/regression.h"
#include "trends/branch.h"
#include "trends/changes.h"

/* Who is named for a state that no person set. */
#define SET_BY_PROGRAM "benchgate"

struct review {
    struct arena *arena;
    const struct policy *policy;
    const char *branch_name;
    const struct branch *branch;
    const struct rows *failures;
    const struct timelines *timelines; /* all of the branch's */
    const struct trends *trends;       /* of the gated ones */
    int64_t now;
    struct regressions *all; /* of every branch; it grows, so keep indexes into it */
};

/* Numbers of measured commits: the first that may have a regression, and the first that surely has.
 */
struct span {
    size_t first;
    size_t last;
};

/* Whether the record has seen commits that are newer than the history. If so, call nothing else. */
bool review_is_behind(const struct review *review);

/* Where one on record lies; 0 to 0 if before the history. False if it is of another branch. */
bool review_span(const struct review *review, const struct regression *one, struct span *out);

/* A row with its names, as aliases now have them. */
struct row review_subject(const struct review *review, const struct regression *one);
/* Whether it was found on a host of the group. One whose host has left the history fits any. */
bool review_is_on(const struct review *review, const struct regression *one, size_t host_group);

/* Appends an open one with no numbers, for a series or, if `is_whole`, for its suite. */
struct regression *review_add(struct review *review, const struct row *row, bool is_whole);

/*
 * Records the commits that it lies between and the likeliest, `at`. The commit on record stays
 * while it is among them, and for good once it is bisected.
 */
void review_place(const struct review *review, struct regression *one, struct span span, size_t at);

/* Sets a state that no person chose. */
void review_set_state(const struct review *review, struct regression *one,
                      enum regression_state state, const char *reason);
/* Closes an open one. `commit` is where it ended. */
void review_fix(const struct review *review, struct regression *one, size_t commit,
                const char *reason);

/* The steps and drifts of the gated series and their suites. */
void review_slowdowns(struct review *review);
/* The benchmarks that crash or are gone. */
void review_absences(struct review *review);
/* Each one's pull request, and its acceptance: a stored one, or a comment there. */
void review_causes(const struct review *review, const struct sources *sources,
                   const struct acceptances *stored);

#endif
