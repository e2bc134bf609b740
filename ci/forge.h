/* GitHub and GitLab: asking for what a shallow clone cannot tell. */
#ifndef CI_FORGE_H
#define CI_FORGE_H

#include "ci/environment.h"

/* Whether the environment names a forge that can be asked. */
bool forge_is_available(const struct environment *environment);

/* As git_ancestors and git_merge_base, for a clone too shallow to tell. */
bool forge_ancestors(struct arena *arena, const struct environment *environment, const char *sha,
                     size_t limit, struct commits *out, struct error *err);
bool forge_merge_base(struct arena *arena, const struct environment *environment, const char *base,
                      const char *head, const char **out, struct error *err);

/* The pull request that brought a commit in, or 0. */
bool forge_merged_pr(const struct environment *environment, const char *sha, int *pr,
                     struct error *err);

/* Fills in the number and target of the open pull request from `head_repo`, if GitHub has one. */
bool forge_find_pull_request(struct arena *arena, struct environment *environment,
                             struct error *err);

/* A file as it is at a commit or branch; NULL when it is not there. */
bool forge_file_at(struct arena *arena, const struct environment *environment, const char *ref,
                   const char *path, const char **text, struct error *err);

#endif
