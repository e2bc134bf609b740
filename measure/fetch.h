/* Getting from "origin" the commits that a shallow or single-branch clone lacks. */
#ifndef MEASURE_FETCH_H
#define MEASURE_FETCH_H

#include "base/error.h"

/* Nothing to do if the repository in `folder` has it. */
bool fetch_commit(struct arena *arena, const char *folder, const char *sha, struct error *err);

/* A branch, else a tag, else a commit of that name. False if origin has none or cannot be asked. */
bool fetch_name(struct arena *arena, const char *folder, const char *name, struct error *err);

/* More history: some at `step` 0, more at each later one, and all at FETCH_LAST_STEP. */
enum { FETCH_LAST_STEP = 3 };
bool fetch_deeper(struct arena *arena, const char *folder, const char *branch, int step,
                  struct error *err);

/* The branch that origin's HEAD names, or NULL. */
const char *fetch_default_branch(struct arena *arena, const char *folder);

#endif
