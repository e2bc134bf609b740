/* A revision's files in a folder of their own. The user's tree, index and refs are only read. */
#ifndef MEASURE_CHECKOUT_H
#define MEASURE_CHECKOUT_H

#include "measure/progress.h"
#include "measure/repository.h"

/*
 * Replaces `path` with a repository that borrows the objects and tags of the one in `source`, and
 * has the revision checked out, submodules included.
 */
bool checkout_create(struct arena *arena, const char *source, struct revision revision,
                     const char *path, const struct progress *progress, struct error *err);

/*
 * Makes the files that the patterns select in checkout `to` the same as in `from`, which must not
 * have been built. Adds those that it had to delete to `removed`.
 */
bool checkout_overlay(struct arena *arena, const char *from, const char *to,
                      const struct strings *patterns, struct strings *removed, struct error *err);

#endif
