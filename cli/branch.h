/* A branch's stored history, with the subjects of its commits. */
#ifndef CLI_BRANCH_H
#define CLI_BRANCH_H

#include "cli/sources.h"
#include "trends/branch.h"

/* As branch_read, with the query's patterns. */
bool context_read_branch(struct context *context, const struct history_query *query,
                         const struct extent *extent, struct branch *out, struct error *err);

/* As range_parse. */
bool context_range(struct context *context, const char *from, const char *to, struct range *out,
                   struct error *err);

#endif
