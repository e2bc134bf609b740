/* A paired comparison as its rounds come in: when it has seen enough, and its verdict. */
#ifndef GATE_PAIRED_COMPARISON_H
#define GATE_PAIRED_COMPARISON_H

#include "gate/accepted.h"
#include "gate/paired/rounds.h"
#include "gate/verdict.h"

struct comparison {
    struct arena *arena;
    const struct policy *policy;
    struct placed_acceptances acceptances; /* may be set before the first round */
    bool reads_comments;                   /* a maintainer can accept in a comment */
    size_t sharing; /* how many comparisons share one verdict's chance of a false alarm */
    bool has_store; /* so `accept` can help */
    struct rounds base;
    struct rounds head;
    /* Where both sides ran the head's benchmarks: a run of the base's own, for the last look. */
    struct rows base_own;
    size_t failing_since; /* the round of the first look in an unbroken line of failures, or 0 */
};

struct comparison comparison_start(struct arena *arena, const struct policy *policy,
                                   const struct host *host);

/*
 * `asked` has a row for each benchmark that the round was narrowed to, and is NULL for a whole
 * round. True when the rows' texts must outlive the comparison.
 */
bool comparison_add(struct comparison *comparison, const struct rows *base, const struct rows *head,
                    const struct rows *asked);

/*
 * Whether to stop. If not, `undecided` gets a row for each series that needs more rounds, and stays
 * empty while whole rounds are needed.
 */
bool comparison_is_settled(struct comparison *comparison, struct arena *arena,
                           struct rows *undecided);

/* The last look. With no rounds it is inconclusive. */
struct verdict comparison_verdict(const struct comparison *comparison);

#endif
