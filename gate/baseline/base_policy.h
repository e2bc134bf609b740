/* The base branch sets the rules. A pull request may add comparisons, and may not excuse itself. */
#ifndef GATE_BASELINE_BASE_POLICY_H
#define GATE_BASELINE_BASE_POLICY_H

#include "gate/baseline/base_commit.h"

/* The checkout's benchgate.ini. */
struct policy_file {
    const struct config *config;
    const char *top;  /* the repository's top folder; NULL outside git */
    const char *path; /* where the search for the file began, from there; NULL outside it */
    bool is_named;    /* by --config, so that no folder above is searched */
};

/* Whether the run is of a pull request, or in CI of another branch than the base branch. */
bool run_is_proposed(const struct invocation *here, const struct provenance *head,
                     const char *base_branch);

/*
 * For a proposed change, replaces `policy` with the base branch's, plus the change's own aliases
 * and stricter rules. Its `config` then has the base's other sections and the change's new suites.
 * Says in the base's notes what did not apply.
 */
bool base_policy_apply(const struct sources *sources, const struct provenance *head,
                       const struct policy_file *own, struct base_commit *base,
                       struct policy *policy, struct error *err);

#endif
