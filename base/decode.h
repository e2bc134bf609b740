/* Files as people save them, turned into what a reader expects. Each works on `bytes` in place. */
#ifndef BASE_DECODE_H
#define BASE_DECODE_H

#include "base/file.h"

#define UTF8_BOM "\xEF\xBB\xBF"

/* Inflates gzip, up to FILE_SIZE_LIMIT, and leaves anything else as it is. */
bool decode_gzip(struct arena *arena, struct bytes *bytes, struct error *err);

/*
 * Gives valid UTF-8 with no byte-order mark and no NUL, whose lines end in "\n". It knows UTF-16
 * with or without a mark, and takes any byte that is not UTF-8 for Windows-1252.
 */
bool decode_text(struct arena *arena, struct bytes *bytes, struct error *err);

/* Writes at most four bytes and gives their count. A surrogate becomes U+FFFD. */
size_t utf8_encode(unsigned code_point, char *out);

/* Makes `unit` the character of a surrogate pair; false, changing nothing, if they are not one. */
bool utf16_join(unsigned *unit, unsigned next);

/* Puts the line and column of `at`, counted from `text`, before the message. Returns false. */
bool error_at_place(struct error *err, const char *text, const char *at);

/* Puts the line before a message, joining one that starts with its column. Returns false. */
bool error_at_line(struct error *err, size_t line);

#endif
