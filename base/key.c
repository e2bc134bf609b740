#include "base/key.h"

#include <string.h>

/* UTF-8 never uses these two bytes. */
#define NULL_MARK "\xFE"
#define END_MARK '\xFF'

const char *key_add_bytes(struct buf *key, const char *text, size_t length)
{
    char *end = buf_reserve(key, length + 1);

    memcpy(end, text, length);
    end[length] = END_MARK;
    end[length + 1] = '\0';
    key->length += length + 1;
    return key->data;
}

const char *key_add_text(struct buf *key, const char *text)
{
    if (!text)
        text = NULL_MARK;
    return key_add_bytes(key, text, strlen(text));
}

/* Six bits to a character, which is quicker than decimal digits. */
const char *key_add_number(struct buf *key, int64_t number)
{
    char digits[11];
    size_t count = 0;

    for (uint64_t rest = (uint64_t)number; rest || !count; rest >>= 6)
        digits[count++] = (char)('0' + (rest & 63));
    return key_add_bytes(key, digits, count);
}

const char *key_set(struct buf *key, const char *const *texts, size_t count)
{
    buf_set_length(key, 0);
    for (size_t i = 0; i < count; i++)
        key_add_text(key, texts[i]);
    return buf_text(key);
}

const char *key_copy(struct arena *arena, const char *const *texts, size_t count)
{
    struct buf key = { 0 };
    const char *copy = arena_strdup(arena, key_set(&key, texts, count));

    buf_release(&key);
    return copy;
}

size_t key_intern(struct arena *arena, struct map *map, const char *const *texts, size_t count)
{
    struct buf key = { 0 };
    size_t index = map_intern(arena, map, key_set(&key, texts, count));

    buf_release(&key);
    return index;
}
