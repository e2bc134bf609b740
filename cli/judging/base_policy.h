/* The policy as the base branch has it, which a pull request may have changed. */
#ifndef CLI_JUDGING_BASE_POLICY_H
#define CLI_JUDGING_BASE_POLICY_H

#include "cli/judging/base_commit.h"
#include "gate/policy.h"

/*
 * Says in the base's notes when a pull request changes the policy, and for a fork's pull request
 * replaces `policy` with the base branch's.
 */
bool base_policy_apply(struct context *context, const struct provenance *head,
                       struct base_commit *base, struct policy *policy, struct error *err);

#endif
