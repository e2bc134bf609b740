/* Looking at an input that can be read only once, and leaving it for another reader. */
#ifndef BASE_REREADABLE_H
#define BASE_REREADABLE_H

#include "base/file.h"

/*
 * After file_read gave `content`, makes `*path` give it once more. A regular file needs nothing.
 * A pipe's content goes to a nameless temporary file, which lasts as long as the arena.
 */
bool file_make_rereadable(struct arena *arena, const char **path, const struct bytes *content,
                          struct error *err);

#endif
