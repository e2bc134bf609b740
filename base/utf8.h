/* Characters and columns of UTF-8 text. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include <stdbool.h>

#include "base/arena.h"

/* The length of the valid UTF-8 sequence at `bytes`, or 0 if it is invalid or cut short. */
size_t utf8_sequence(const char *bytes, size_t available, unsigned *code_point);
bool utf8_is_valid(const char *text);
/* The longest prefix, at most `limit` bytes, that does not split a character. */
size_t utf8_prefix(const char *text, size_t limit);
/* The terminal columns that the text takes. */
size_t utf8_width(const char *text);
/* The text, or its two ends around "…" when it is wider than `columns`. */
const char *utf8_shorten(struct arena *arena, const char *text, size_t columns);

#endif
