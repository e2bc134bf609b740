/* Questions to git about the current folder's repository. No repository or no answer gives NULL. */
#ifndef CI_GIT_H
#define CI_GIT_H

#include "base/row.h"

/* A zeroed struct stands for a folder outside git. */
struct checkout {
    const char *sha;    /* NULL before the first commit */
    const char *branch; /* NULL for a detached head */
    const char *edited; /* one of the tracked files that differ from HEAD, if any does */
    bool is_refused;    /* git will not read the repository, because another user owns it */
};

struct checkout git_checkout(struct arena *arena);
const char *git_top_folder(struct arena *arena);
/* "owner/name" from origin's URL, else the name of the main working tree's folder. */
const char *git_repo_name(struct arena *arena);
/* The same from a clone URL of any form, without its host or credentials. NULL gives NULL. */
const char *git_repo_name_of_url(struct arena *arena, const char *url);
/* The branch that origin's HEAD names, else the first that exists of main, master and trunk. */
const char *git_default_branch(struct arena *arena);
/* The full SHA of a commit that this clone has. */
const char *git_resolve(struct arena *arena, const char *revision);
/* The tip of a branch, taking the remote's copy before the local one. */
const char *git_branch_tip(struct arena *arena, const char *branch);
const char *git_merge_base(struct arena *arena, const char *a, const char *b);
/*
 * The first parent of `tip`, or `tip`, that squashed or rebased the branch ending in `sha`: its
 * message names that commit as git's own messages do, or it makes the same changes.
 */
const char *git_copy_of(struct arena *arena, const char *sha, const char *tip);
/* A file as it is in a commit, by its path from the top folder. */
const char *git_file_at(struct arena *arena, const char *sha, const char *path);
/* What `head` changed since `base`, as a unified diff with no context. A NULL head is the files. */
const char *git_diff(struct arena *arena, const char *base, const char *head);
const char *git_user(struct arena *arena);
bool git_is_shallow(void);

/*
 * Up to `limit` commits: `sha` and its ancestors, children before parents. At a shallow boundary
 * the last commits still list their true parents. Empty when this clone lacks `sha`.
 */
struct commits git_ancestors(struct arena *arena, const char *sha, size_t limit);

#endif
