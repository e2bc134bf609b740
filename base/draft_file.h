/* A file that is written piece by piece, and takes its name only once it is complete. */
#ifndef BASE_DRAFT_FILE_H
#define BASE_DRAFT_FILE_H

#include "base/buf.h"
#include "base/error.h"

struct draft_file;

/* A name that ends in ".gz" is compressed. Releasing the arena discards an unfinished draft. */
bool draft_file_open(struct arena *arena, const char *path, struct draft_file **out,
                     struct error *err);

/* Writes the text and empties the buffer. */
bool draft_file_add(struct draft_file *file, struct buf *text, struct error *err);

bool draft_file_finish(struct draft_file *file, struct error *err);

#endif
