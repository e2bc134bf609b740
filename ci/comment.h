/* A pull request's comments or a merge request's notes, and the one that a context keeps there. */
#ifndef CI_COMMENT_H
#define CI_COMMENT_H

#include "ci/api.h"

struct comment {
    int64_t id;
    const char *body;
    const char *author;
    int64_t author_id;
    const char *association; /* GitHub's word for the author's part in the repository, or NULL */
    bool is_by_bot;
    bool is_generated; /* by benchgate or by the forge, perhaps under a person's name */
    bool is_internal;  /* only members can see it */
};

struct comments {
    struct comment *items;
    size_t count;
};

/* Oldest first. */
bool comments_list(struct api *api, int pr, struct comments *out, struct error *err);

/* Rewrites the context's comment, or else creates it. Another author's is never touched. */
bool comment_put(struct api *api, const char *context, const char *markdown, struct error *err);

#endif
