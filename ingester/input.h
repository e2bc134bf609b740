/* A file as text: inflated, in UTF-8, and without "\r", colour codes or a CI log's timestamps. */
#ifndef INGESTER_INPUT_H
#define INGESTER_INPUT_H

#include "base/file.h"

struct input {
    const char *path;     /* NULL for standard input and for bytes in memory */
    const char *name;     /* what messages call it */
    const char *encoding; /* of the file, as for decode_text_as */
    const char *text;     /* terminated, with no other NUL; its lines are numbered as in the file */
    size_t size;
    /* Only where lines are redrawn: what a terminal shows, and the text with each "\r" in place. */
    const char *screen;
    const char *written;
    bool (*has_header)(const char *text, size_t size); /* as for log_prefixes_remove */
};

/* Fills in the texts from a file's bytes, which it may overwrite. */
bool input_decode(struct arena *arena, struct bytes bytes, struct input *in, struct error *err);

/* Walks a text by lines. Start with `struct lines lines = { .rest = text }`. */
struct lines {
    const char *rest;
    size_t number; /* of the line last given, from 1 */
};

/* A copy of the next line without its "\n", or NULL at the end. */
char *lines_next(struct arena *arena, struct lines *lines);

#endif
