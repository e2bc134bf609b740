/* Git, the forge and the store as gate/baseline/ asks for them. */
#ifndef CLI_SOURCES_H
#define CLI_SOURCES_H

#include "cli/context.h"
#include "gate/baseline/base_policy.h"
#include "store/read_rows.h"

/* The store is opened by the first question to it. Set `store` to NULL to do without one. */
bool context_sources(struct context *context, struct sources *out, struct error *err);

/* The checkout's benchgate.ini, and where other commits would have theirs. */
bool context_policy_file(struct context *context, struct policy_file *out, struct error *err);

/* As policy_in_force: on a pull request, the base branch's policy. May set `notes`. */
bool context_policy_in_force(struct context *context, struct policy *out, struct strings *notes,
                             struct error *err);

/* The configuration whose naming rules apply: on a pull request, the base's. */
bool context_naming(struct context *context, const struct config **out, struct error *err);

/* As base_branch_of. */
const char *environment_base_branch(const struct environment *environment,
                                    const struct policy *policy);

/* As branch_history_read, with the query's patterns and run limit. */
bool context_read_history(struct context *context, const struct history_query *query,
                          struct rows *out, struct error *err);

#endif
