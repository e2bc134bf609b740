/* A branch's stored history, with the subjects of its commits. */
#ifndef CLI_BRANCH_H
#define CLI_BRANCH_H

#include "cli/sources.h"
#include "trends/branch.h"
#include "trends/selection.h"

/* As branch_read, with the query's patterns. */
bool context_read_branch(struct context *context, const struct history_query *query,
                         const struct extent *extent, struct branch *out, struct error *err);

/* The same of the rows in a file or folder. */
bool context_read_branch_file(struct context *context, const char *path,
                              const struct history_filter *filter, const struct extent *extent,
                              struct branch *out, struct error *err);

/* What git, and the database if one is open, know of the commits of these rows. */
bool context_describe_commits(struct context *context, const struct rows *const *sides,
                              size_t count, struct commit_log *out, struct error *err);

/* As range_parse. */
bool context_range(struct context *context, const char *from, const char *to, struct range *out,
                   struct error *err);

#endif
