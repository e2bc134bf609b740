/* A hash table from strings to indexes. A zeroed struct is empty; keys are kept, not copied. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

struct map {
    struct map_slot *slots;
    size_t capacity;
    size_t count;
};

/* `index` may be NULL to test for the key only. */
bool map_get(const struct map *map, const char *key, size_t *index);
void map_put(struct arena *arena, struct map *map, const char *key, size_t index);

/* Numbers keys 0, 1, 2... in order of first sight, copying each new one into the arena. */
size_t map_intern(struct arena *arena, struct map *map, const char *key);

/* 64-bit FNV-1a. Slugs and seeds derive from it, so it must never change. */
uint64_t hash_text(const char *text);

#endif
