/* The policy as the base branch has it, which a pull request may have changed. */
#ifndef GATE_BASELINE_BASE_POLICY_H
#define GATE_BASELINE_BASE_POLICY_H

#include "gate/baseline/base_commit.h"

/* The checkout's benchgate.ini. */
struct policy_file {
    const struct config *config;
    const char *path; /* where the search for it began, from the repository's top; NULL outside */
    bool is_named;    /* by --config, so that no folder above is searched */
};

/*
 * Says in the base's notes when a pull request changes the policy, and for a fork's pull request
 * replaces `policy` with the base branch's.
 */
bool base_policy_apply(const struct sources *sources, const struct provenance *head,
                       const struct policy_file *own, struct base_commit *base,
                       struct policy *policy, struct error *err);

#endif
