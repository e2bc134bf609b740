/* Numbers short lists of texts in order of first sight, without copying the texts. */
#ifndef BASE_NUMBERING_H
#define BASE_NUMBERING_H

#include <stdint.h>

#include "base/arena.h"

struct numbering {
    size_t count; /* of distinct lists so far; the rest is private */
    size_t width;
    const char **lists;
    size_t *slots; /* one more than a list's number, so that 0 is empty */
    size_t slot_count;
    const char **last_texts;
    uint64_t *last_hashes;
};

/* For at most `most` distinct lists, of `width` texts each. */
struct numbering numbering_start(struct arena *arena, size_t width, size_t most);

/* A text may be NULL. Each must stay as it is for as long as the numbering is used. */
size_t numbering_of(struct numbering *numbering, const char *const *texts);

#endif
