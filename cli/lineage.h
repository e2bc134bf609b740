/* A branch and its stored history. */
#ifndef CLI_LINEAGE_H
#define CLI_LINEAGE_H

#include "cli/context.h"
#include "gate/policy.h"
#include "store/reading.h"

/* A pull request's target, else what the policy names, else the default branch; may be NULL. */
const char *lineage_base_branch(const struct environment *environment, const struct policy *policy);

/* The remote's tip of a branch, or the local one where that is ahead of it. */
const char *lineage_branch_tip(struct arena *arena, const char *branch);

/*
 * A branch's stored history in commit order, oldest first, for commands that look back. The branch
 * is --sha, else --branch, else the base branch. Fills in the query's lineage. No rows is no error.
 */
bool lineage_read_history(struct context *context, struct history_query *query, struct rows *out,
                          struct error *err);

#endif
