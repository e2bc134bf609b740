#include "base/buf.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_PIECE = 128 };

char *buf_reserve(struct buf *buf, size_t count)
{
    if (!buf->data || buf->capacity - buf->length <= count) {
        size_t needed = buf->length + count + 1;
        size_t grown = buf->capacity + buf->capacity / 2 + USUAL_PIECE;

        buf->capacity = needed > grown ? needed : grown;
        buf->data = memory_resize(buf->data, buf->capacity, 1);
        buf->data[buf->length] = '\0';
    }
    return buf->data + buf->length;
}

void buf_set_length(struct buf *buf, size_t length)
{
    buf->length = length;
    if (buf->data)
        buf->data[length] = '\0';
}

void buf_add_bytes(struct buf *buf, const void *bytes, size_t count)
{
    char *end = buf_reserve(buf, count);

    if (count)
        memcpy(end, bytes, count);
    buf_set_length(buf, buf->length + count);
}

void buf_add(struct buf *buf, const char *text)
{
    buf_add_bytes(buf, text, strlen(text));
}

void buf_add_char(struct buf *buf, char c)
{
    *buf_reserve(buf, 1) = c;
    buf_set_length(buf, buf->length + 1);
}

void buf_add_repeated(struct buf *buf, const char *text, size_t times)
{
    size_t length = strlen(text);
    char *end = buf_reserve(buf, length * times);

    for (size_t i = 0; i < length * times; i++)
        end[i] = text[i % length];
    buf_set_length(buf, buf->length + length * times);
}

void buf_vprintf(struct buf *buf, const char *format, va_list args)
{
    va_list again;

    va_copy(again, args);
    int length = vsnprintf(buf_reserve(buf, USUAL_PIECE), USUAL_PIECE + 1, format, args);

    if (length > USUAL_PIECE)
        vsnprintf(buf_reserve(buf, (size_t)length), (size_t)length + 1, format, again);
    va_end(again);
    buf_set_length(buf, buf->length + (length > 0 ? (size_t)length : 0));
}

void buf_printf(struct buf *buf, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    buf_vprintf(buf, format, args);
    va_end(args);
}

const char *buf_text(const struct buf *buf)
{
    return buf->data ? buf->data : "";
}

char *buf_finish(struct buf *buf, struct arena *arena)
{
    char *text;

    /* Short texts are copied, so that each does not pin a heap block with spare capacity. */
    if (buf->length < BUFSIZ) {
        text = arena_strndup(arena, buf_text(buf), buf->length);
    } else {
        text = memory_resize(buf->data, buf->length + 1, 1);
        buf->data = NULL;
        arena_defer(arena, free, text);
    }
    buf_release(buf);
    return text;
}

void buf_release(struct buf *buf)
{
    free(buf->data);
    *buf = (struct buf){ 0 };
}
