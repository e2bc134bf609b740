/* Questions to git about the current folder's repository. No repository or no answer gives NULL. */
#ifndef CI_GIT_H
#define CI_GIT_H

#include "base/row.h"

const char *git_top_folder(struct arena *arena);
/* The full SHA of a commit that this clone has. */
const char *git_resolve(struct arena *arena, const char *revision);
/* The tip of a branch, taking the remote's copy before the local one. */
const char *git_branch_tip(struct arena *arena, const char *branch);
const char *git_merge_base(struct arena *arena, const char *a, const char *b);
/* A file as it is in a commit, by its path from the top folder. */
const char *git_file_at(struct arena *arena, const char *sha, const char *path);
const char *git_user(struct arena *arena);
bool git_is_shallow(void);

/*
 * Up to `limit` commits: `sha` and its ancestors, children before parents. At a shallow boundary
 * the last commits still list their true parents. Empty when this clone lacks `sha`.
 */
struct commits git_ancestors(struct arena *arena, const char *sha, size_t limit);

#endif
