/* Reading with a statement of one's own, which only a direct connection can do. */
#ifndef STORE_SELECTION_H
#define STORE_SELECTION_H

#include "store/store.h"

enum column_kind {
    COLUMN_TEXT,
    COLUMN_EXACT,   /* an integer or a numeric */
    COLUMN_REAL,    /* a floating-point number, to the last bit */
    COLUMN_BOOLEAN, /* "true" or "false" */
    COLUMN_TIME,    /* as timestamp_text writes it */
    COLUMN_JSON
};

struct column {
    const char *name;
    enum column_kind kind;
};

struct selection {
    struct column *columns;
    size_t column_count;
    size_t row_count;
    const char **cells; /* row after row; NULL for null, and for a number that is not finite */
};

/*
 * Runs one statement that reads `repo`, in a read-only transaction, with $1, $2... bound to
 * `values`. A role that may not read the repository gets an error, where the views would only
 * show it no rows. A value that the statement cannot use is an ERROR_INPUT.
 */
bool store_select(struct store *store, struct arena *arena, const char *repo, const char *statement,
                  const struct strings *values, struct selection *out, struct error *err);

#endif
