#include "store/key.h"

#include "base/buf.h"

/* UTF-8 never uses these two bytes. */
#define NULL_MARK "\xfe"
#define END_MARK '\xff'

size_t key_intern(struct arena *arena, struct map *map, const char *const *texts, size_t count)
{
    struct buf key = { 0 };

    for (size_t i = 0; i < count; i++) {
        buf_add(&key, texts[i] ? texts[i] : NULL_MARK);
        buf_add_char(&key, END_MARK);
    }

    size_t index = map_intern(arena, map, buf_text(&key));

    buf_release(&key);
    return index;
}
