/* Finding a commit's ancestors: from git, then from the store, then from the forge. */
#ifndef CLI_LINEAGE_H
#define CLI_LINEAGE_H

#include "cli/context.h"
#include "store/reading.h"

/*
 * A branch's stored history in commit order, oldest first, for commands that look back. The branch
 * is --sha, else --branch, else the base branch. Fills in the query's lineage. No rows is no error.
 */
bool lineage_read_history(struct context *context, struct history_query *query, struct rows *out,
                          struct error *err);

#endif
