/* Files as people save them, turned into what a reader expects. Each works on `bytes` in place. */
#ifndef BASE_DECODE_H
#define BASE_DECODE_H

#include "base/file.h"

#define UTF8_BOM "\xEF\xBB\xBF"
#define ENCODING_HINT                                                                              \
    "name the file's encoding with --encoding, such as cp1252, cp1251 or utf-16le, or save it as " \
    "UTF-8"

/* Inflates gzip, up to FILE_SIZE_LIMIT, and leaves anything else as it is. */
bool decode_gzip(struct arena *arena, struct bytes *bytes, struct error *err);

/*
 * Gives valid UTF-8 with no byte-order mark and no NUL, whose lines end in "\n". The bytes are in
 * the encoding that their mark declares, else in `encoding` (the value of --encoding), else, if
 * that is NULL, in UTF-8. Nothing is guessed: an error gives the place of the first bad byte.
 */
bool decode_text_as(struct arena *arena, struct bytes *bytes, const char *encoding,
                    struct error *err);

/* Its two steps, for a reader that tells a redrawn line from the end of one. */
bool decode_characters(struct arena *arena, struct bytes *bytes, const char *encoding,
                       struct error *err);
void decode_line_ends(struct bytes *bytes);

/* As decode_text_as, for a file that --encoding does not cover, such as the configuration. */
bool decode_text(struct arena *arena, struct bytes *bytes, struct error *err);

/* The encoding that a byte-order mark at the start declares, or NULL. */
const char *encoding_of_mark(const char *data, size_t size);

/* An ERROR_USAGE unless iconv knows the encoding, or it is NULL. */
bool encoding_check(const char *encoding, struct error *err);

/* Puts the line and column of `at`, counted from `text`, before the message. Returns false. */
bool error_at_place(struct error *err, const char *text, const char *at);

/* Puts the line before a message, joining one that starts with its column. Returns false. */
bool error_at_line(struct error *err, size_t line);

#endif
