/* Which commit a run is held against. */
#ifndef GATE_BASELINE_BASE_COMMIT_H
#define GATE_BASELINE_BASE_COMMIT_H

#include "gate/baseline/ancestry.h"
#include "gate/policy.h"

struct base_commit {
    const char *branch;       /* the base branch, or NULL when nothing names it */
    const char *sha;          /* NULL when it is not known, or there is none */
    struct ancestry ancestry; /* where baseline runs are looked for */
    bool is_guess; /* the merge base is unknown, so `ancestry` has the head's own branch too */
    bool skips_ancestry;
    struct strings notes;
};

/* A pull request's target, else what the policy names, else the default branch; may be NULL. */
const char *base_branch_of(const struct invocation *here, const struct policy *policy);

/* Whether the run is of the base branch itself, or of a release. */
bool run_is_on_base_branch(const struct provenance *head, const char *branch);

/* The remote's tip of a branch, or the local one where that is ahead of it. */
const char *branch_tip_of(const struct sources *sources, const char *branch);

/*
 * The merge base for a pull request or branch, the first parent on the base branch, and the commit
 * itself for a dirty tree. `named` is --base, or NULL.
 */
bool base_commit_find(const struct sources *sources, const struct provenance *head,
                      const char *branch, const char *named, struct base_commit *out,
                      struct error *err);

/* The same without the ancestry, which may take several requests to learn. */
bool base_commit_name(const struct sources *sources, const struct provenance *head,
                      const char *branch, struct base_commit *out, struct error *err);

#endif
