/* Asking the forge whether a comment's author may write to the repository. */
#ifndef CI_ACCESS_H
#define CI_ACCESS_H

#include "ci/comment.h"

/* False where the forge will not say; the error's hint tells what would let it. */
bool access_may_write(struct api *api, int pr, const struct comment *comment, bool *out,
                      struct error *err);

#endif
