/* Paths in a repository, from its top, and the patterns that select them. */
#ifndef MEASURE_PATTERNS_H
#define MEASURE_PATTERNS_H

#include "base/text.h"

/* `path` from `folder`, with no "." or "..". "" is the top; NULL if it is absolute or leads out. */
const char *path_within(struct arena *arena, const char *folder, const char *path);

/* The last pattern that selects the path decides, and one that starts with "!" says no. */
bool patterns_select(const struct strings *patterns, const char *path);

/* The first pattern, exclusions apart, that selects none of the paths; else NULL. */
const char *patterns_find_unused(const struct strings *patterns, const struct strings *paths);

#endif
