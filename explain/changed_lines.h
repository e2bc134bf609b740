/* The lines that a change added or altered, by their numbers after it. */
#ifndef EXPLAIN_CHANGED_LINES_H
#define EXPLAIN_CHANGED_LINES_H

#include "base/file.h"
#include "explain/profile.h"

/* A zeroed struct has none. */
struct changed_lines {
    struct changed_file *files;
    size_t count;
};

/* From a unified diff with any amount of context, as `git diff` writes it. NULL has none. */
struct changed_lines changed_lines_parse(struct arena *arena, const char *diff);

/* The same for a file's bytes, which are an error unless they are empty or such a diff. */
bool changed_lines_load(struct arena *arena, struct bytes *diff, const char *encoding,
                        struct changed_lines *out, struct error *err);

/* Marks every line of a file that no diff shows, because git does not track it yet. */
void changed_lines_add_file(struct arena *arena, struct changed_lines *changed, const char *path);

/* A frame is in a file when one of the two paths ends with the other, as checkouts lie anywhere. */
bool changed_lines_include(const struct changed_lines *changed, const struct frame *frame);

#endif
