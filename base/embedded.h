/* Files compiled into the program: migrations, ready queries, and the pages' styles and scripts. */
#ifndef BASE_EMBEDDED_H
#define BASE_EMBEDDED_H

#include <stddef.h>

struct embedded_file {
    const char *path; /* in the source tree, as in "sql/history.sql" */
    const char *text;
};

/* The files whose paths start with `prefix`, in byte order of path. */
const struct embedded_file *embedded_list(const char *prefix, size_t *count);

/* NULL when there is no such file. */
const char *embedded_text(const char *path);

/* Written by scripts/embed at build time; the last entry has no path. */
extern const struct embedded_file embedded_files[];

#endif
