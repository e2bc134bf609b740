/* A text file of any size, read line by line and as often as needed. It may be gzipped. */
#ifndef BASE_LINE_FILE_H
#define BASE_LINE_FILE_H

#include "base/buf.h"
#include "base/file.h"

struct line_file {
    const char *name; /* as the user gave it */
    const char *path; /* where it can be read again */
    struct gzFile_s *stream;
    struct buf line; /* without its line end or a byte-order mark */
    size_t number;   /* of that line, from 1 */
    bool at_end;
};

/*
 * "-" is standard input. That, a pipe and text that is not in UTF-8 are first copied to a
 * temporary file. `encoding` is as for decode_text_as.
 * The arena closes and removes what was made.
 */
bool line_file_open(struct arena *arena, const char *name, const char *encoding,
                    struct line_file **out, struct error *err);

/* Reads the next line, or sets `at_end`. */
bool line_file_next(struct line_file *file, struct error *err);

void line_file_rewind(struct line_file *file);

#endif
