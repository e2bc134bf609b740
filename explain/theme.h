/* The kind of work that a function does, as far as its name says. */
#ifndef EXPLAIN_THEME_H
#define EXPLAIN_THEME_H

#include "explain/profile.h"

enum theme {
    THEME_NONE,
    THEME_ALLOCATION,
    THEME_LOCKING,
    THEME_IO,
    THEME_ITERATION,
    THEME_HASHING,
    THEME_SYSTEM_CALLS,
    THEME_COUNT
};

/* By whole words of the name, the last first: "block" is not locking, and "ReadLock" is. */
enum theme theme_of(struct arena *scratch, const struct frame *frame);

/* "allocation and copying"; "computation" for THEME_NONE. */
const char *theme_name(enum theme theme);

/* What to try against a cost of this theme, as a sentence. */
const char *theme_advice(enum theme theme);

#endif
