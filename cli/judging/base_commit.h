/* Which commit a run is held against. */
#ifndef CLI_JUDGING_BASE_COMMIT_H
#define CLI_JUDGING_BASE_COMMIT_H

#include "cli/judging/ancestry.h"

struct base_commit {
    const char *branch;       /* the base branch, or NULL when nothing names it */
    const char *sha;          /* NULL when it is not known, or there is none */
    struct ancestry ancestry; /* where baseline runs are looked for */
    bool is_guess; /* the merge base is unknown, so `ancestry` has the head's own branch too */
    struct strings notes;
};

/*
 * The merge base for a pull request or branch, the first parent on the base branch, and the commit
 * itself for a dirty tree. `named` is --base, or NULL.
 */
bool base_commit_find(struct context *context, const struct provenance *head, const char *branch,
                      const char *named, struct base_commit *out, struct error *err);

#endif
