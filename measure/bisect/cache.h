/* The folder in which one repository's searches keep their builds and journals. */
#ifndef MEASURE_BISECT_CACHE_H
#define MEASURE_BISECT_CACHE_H

#include "measure/suites.h"

struct search_cache {
    const char *builds;
    const char *journal;
};

/*
 * Locks it until the arena is released, and clears out what is stale, or with `is_fresh` all.
 * `search` is a text that differs between searches which cannot go on from one another.
 */
bool search_cache_open(struct arena *arena, const char *top, const char *search, bool is_fresh,
                       struct search_cache *out, struct error *err);

#endif
