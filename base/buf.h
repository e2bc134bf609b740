/*
 * A growable string. A zeroed struct is empty. After any addition `data` is terminated and
 * `length` excludes the terminator; buf_text is never NULL. It may hold NUL bytes.
 */
#ifndef BASE_BUF_H
#define BASE_BUF_H

#include "base/arena.h"

struct buf {
    char *data;
    size_t length;
    size_t capacity;
};

void buf_add(struct buf *buf, const char *text);
void buf_add_bytes(struct buf *buf, const void *bytes, size_t count);
void buf_add_char(struct buf *buf, char c);
void buf_add_repeated(struct buf *buf, const char *text, size_t times);
void buf_printf(struct buf *buf, const char *format, ...) PRINTF_LIKE(2, 3);
void buf_vprintf(struct buf *buf, const char *format, va_list args) PRINTF_LIKE(2, 0);

/* Room for `count` more bytes at the returned address; keep them with buf_set_length. */
char *buf_reserve(struct buf *buf, size_t count);
void buf_set_length(struct buf *buf, size_t length);

const char *buf_text(const struct buf *buf);

/* Hands the text to the arena and leaves the buffer empty. */
char *buf_finish(struct buf *buf, struct arena *arena);
void buf_release(struct buf *buf);

#endif
