#include "base/numbering.h"

#include <string.h>

#include "base/map.h"
#include "base/text.h"

struct numbering numbering_start(struct arena *arena, size_t width, size_t most)
{
    size_t slot_count = 2;

    while (slot_count < most * 2)
        slot_count *= 2;
    return (struct numbering){ .width = width,
                               .lists = ARENA_ARRAY(arena, const char *, (most * width)),
                               .slots = ARENA_ARRAY(arena, size_t, slot_count),
                               .slot_count = slot_count,
                               .last_texts = ARENA_ARRAY(arena, const char *, width),
                               .last_hashes = ARENA_ARRAY(arena, uint64_t, width) };
}

/* Neighbouring rows share most of their texts, which are then hashed once. */
static size_t hash_of(struct numbering *numbering, const char *const *texts)
{
    uint64_t hash = 0;

    for (size_t i = 0; i < numbering->width; i++) {
        if (texts[i] != numbering->last_texts[i])
            numbering->last_hashes[i] = texts[i] ? hash_text(texts[i]) : 0;
        numbering->last_texts[i] = texts[i];
        hash = (hash ^ numbering->last_hashes[i]) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    return (size_t)hash;
}

static bool are_equal(const char *const *a, const char *const *b, size_t width)
{
    for (size_t i = 0; i < width; i++)
        if (a[i] != b[i] && !text_equal(a[i], b[i]))
            return false;
    return true;
}

size_t numbering_of(struct numbering *numbering, const char *const *texts)
{
    size_t width = numbering->width;

    for (size_t at = hash_of(numbering, texts);; at++) {
        size_t *slot = &numbering->slots[at & (numbering->slot_count - 1)];

        if (*slot == 0) {
            memcpy(numbering->lists + numbering->count * width, texts, width * sizeof *texts);
            *slot = ++numbering->count;
            return *slot - 1;
        }
        if (are_equal(numbering->lists + (*slot - 1) * width, texts, width))
            return *slot - 1;
    }
}
