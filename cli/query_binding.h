/* A ready query's parameters, from the command line, git and the policy. */
#ifndef CLI_QUERY_BINDING_H
#define CLI_QUERY_BINDING_H

#include "cli/context.h"
#include "store/ready_query.h"

/*
 * Sets the repository and the operands after the query's name, with a SHA for each commit that git
 * knows. A required parameter that is missing is an ERROR_USAGE.
 */
bool query_bind(struct context *context, struct ready_query *query, struct error *err);

/* Whether the query reads the base branch unless it is told otherwise. */
bool query_follows_base_branch(const struct ready_query *query);

/* Confines such a query to the base branch, and says so. Needs the context's store to be open. */
bool query_choose_branch(struct context *context, struct ready_query *query, struct error *err);

/* Gives the repository's name the letter case that the store has. */
bool query_choose_repo(struct context *context, struct ready_query *query, struct error *err);

#endif
