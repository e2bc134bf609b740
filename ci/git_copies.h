/* Whether a commit can be the squash of a branch. */
#ifndef CI_GIT_COPIES_H
#define CI_GIT_COPIES_H

#include "base/text.h"

/*
 * False only when this clone has the changes of some branch that ends in one of `tips`, and the
 * commit touches no file that any of them changes.
 */
bool git_may_have_merged(struct arena *arena, const char *sha, const struct strings *tips);

#endif
