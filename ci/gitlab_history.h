/* GitLab's history one commit at a time, taking from this clone those that it has. */
#ifndef CI_GITLAB_HISTORY_H
#define CI_GITLAB_HISTORY_H

#include "ci/api.h"

struct commit gitlab_commit(struct arena *arena, const cJSON *item);

/* Appends the nearest ones, in no order; fewer than `limit` where that takes many requests. */
bool gitlab_walk_ancestors(struct api *api, const char *sha, size_t limit, struct commits *out,
                           struct error *err);

/* `base` may be a branch. Leaves `out` NULL if the two have no history in common. */
bool gitlab_walk_to_merge_base(struct api *api, const char *base, const char *head,
                               const char **out, struct error *err);

#endif
