/* The one comment that a context keeps on a pull request, or the one note on a merge request. */
#ifndef CI_COMMENT_H
#define CI_COMMENT_H

#include "ci/api.h"

/* Rewrites the context's comment, or else creates it. Another author's is never touched. */
bool comment_put(struct api *api, const char *context, const char *markdown, struct error *err);

#endif
