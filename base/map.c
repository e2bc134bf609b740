#include "base/map.h"

#include <string.h>

struct map_slot {
    const char *key;
    uint64_t hash;
    size_t index;
};

uint64_t hash_text(const char *text)
{
    uint64_t hash = 0xCBF29CE484222325U;

    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001B3U;
    return hash;
}

/* Eight bytes at a time, since composite keys are long and every row looks one up. */
static uint64_t hash_key(const char *key)
{
    size_t length = strlen(key);
    uint64_t hash = length;
    uint64_t word = 0;

    for (; length >= sizeof word; length -= sizeof word, key += sizeof word) {
        memcpy(&word, key, sizeof word);
        hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    for (word = 0; *key; key++)
        word = word << 8 | (unsigned char)*key;
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return (hash ^ hash >> 32) * 0x9E3779B97F4A7C15U;
}

/* The key's slot, or the empty one where it belongs. The capacity is a power of two. */
static struct map_slot *find_slot(const struct map *map, const char *key, uint64_t hash)
{
    for (size_t at = (size_t)(hash ^ hash >> 32);; at++) {
        struct map_slot *slot = &map->slots[at & (map->capacity - 1)];

        if (!slot->key || (slot->hash == hash && strcmp(slot->key, key) == 0))
            return slot;
    }
}

static void keep_half_empty(struct arena *arena, struct map *map)
{
    struct map old = *map;

    if (map->count * 2 < map->capacity)
        return;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->slots = ARENA_ARRAY(arena, struct map_slot, map->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *find_slot(map, old.slots[i].key, old.slots[i].hash) = old.slots[i];
}

bool map_get(const struct map *map, const char *key, size_t *index)
{
    const struct map_slot *slot = map->count ? find_slot(map, key, hash_key(key)) : NULL;

    if (!slot || !slot->key)
        return false;
    if (index)
        *index = slot->index;
    return true;
}

void map_put(struct arena *arena, struct map *map, const char *key, size_t index)
{
    uint64_t hash = hash_key(key);

    keep_half_empty(arena, map);
    struct map_slot *slot = find_slot(map, key, hash);

    map->count += !slot->key;
    *slot = (struct map_slot){ key, hash, index };
}

size_t map_intern(struct arena *arena, struct map *map, const char *key)
{
    uint64_t hash = hash_key(key);

    keep_half_empty(arena, map);
    struct map_slot *slot = find_slot(map, key, hash);

    if (!slot->key)
        *slot = (struct map_slot){ arena_strdup(arena, key), hash, map->count++ };
    return slot->index;
}
