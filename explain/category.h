/* The kind of work that a function does, as far as its name says. */
#ifndef EXPLAIN_CATEGORY_H
#define EXPLAIN_CATEGORY_H

#include "explain/profile.h"

struct work {
    const char *category; /* "allocation and copying"; NULL for plain computation */
    const char *words;    /* that name it */
    const char *advice;   /* what to try against it, as a sentence; may be NULL */
};

/* The first is work that no name tells. */
enum { WORK_KINDS = 16 };
extern const struct work work_kinds[WORK_KINDS];

/* By whole words of the name, the last first: "block" is not locking, and "ReadLock" is. */
const struct work *work_of(struct arena *scratch, const struct frame *frame);

/* The work that all of a profile of allocations or of contention is; else NULL. */
const struct work *work_of_profile(const struct profile *profile);

#endif
