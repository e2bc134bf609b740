/* What a clone knows that labels and links its commits. */
#ifndef CI_GIT_TAGS_H
#define CI_GIT_TAGS_H

#include "base/text.h"

/* Each tag's name, and at the same place the commit that it leads to. Empty outside git. */
void git_tags(struct arena *arena, struct strings *names, struct strings *shas);

/* What precedes a SHA in a link, if origin is on github.com or gitlab.com; else NULL. */
const char *git_commit_url(struct arena *arena);

#endif
