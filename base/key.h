/*
 * Composite keys for a map: one text that is equal exactly when all the parts are.
 * NULL is a value, and not the empty text. Keys are for lookup, and are never shown or stored.
 */
#ifndef BASE_KEY_H
#define BASE_KEY_H

#include "base/buf.h"
#include "base/map.h"

#define KEY_PARTS_OF(...)                                                                          \
    (const char *const[]){ __VA_ARGS__ }, COUNT_OF(((const char *const[]){ __VA_ARGS__ }))

/* Overwrites a buffer with the key of the texts that follow, and gives its text. */
#define KEY_OF(key, ...) key_set(key, KEY_PARTS_OF(__VA_ARGS__))
const char *key_set(struct buf *key, const char *const *texts, size_t count);

/* Each appends one more part, and gives the buffer's text. */
const char *key_add_text(struct buf *key, const char *text);
const char *key_add_bytes(struct buf *key, const char *text, size_t length);
const char *key_add_number(struct buf *key, int64_t number);

/* The key of the texts that follow, in an arena. */
#define ARENA_KEY(arena, ...) key_copy(arena, KEY_PARTS_OF(__VA_ARGS__))
const char *key_copy(struct arena *arena, const char *const *texts, size_t count);

/* As map_intern, for the key of the texts that follow. */
#define KEY_INTERN(arena, map, ...) key_intern(arena, map, KEY_PARTS_OF(__VA_ARGS__))
size_t key_intern(struct arena *arena, struct map *map, const char *const *texts, size_t count);

#endif
