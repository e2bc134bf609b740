/* The runs that a list of rows comes from. A run is a run id and an attempt. */
#ifndef GATE_RUNS_H
#define GATE_RUNS_H

#include "base/row.h"

struct runs {
    const struct rows *rows;
    const struct provenance **items; /* in order of first appearance */
    size_t count;
    size_t *of_row;
};

struct runs runs_of(struct arena *arena, const struct rows *rows);

/* The index of a row's run. The row must be one of `runs->rows` itself, not a copy. */
size_t runs_index(const struct runs *runs, const struct row *row);

bool runs_are_same(const struct provenance *a, const struct provenance *b);

/* A run with no SHA is a commit of its own. */
bool runs_share_commit(const struct provenance *a, const struct provenance *b);

/* A release or a manual run, which often measures a published package and not its commit. */
bool run_is_occasional(const struct provenance *run);

/*
 * Puts rows in commit order, oldest first, the rows of a run staying together. `ancestors` is
 * nearest first; runs of other commits, or all when it is empty, go by time, then in the order
 * that they were stored or given.
 */
void rows_sort_by_commit(struct arena *arena, struct rows *rows, const struct strings *ancestors);

/* The rows that `keeps` accepts, in order. */
struct rows rows_filter(struct arena *arena, const struct rows *rows,
                        bool (*keeps)(const struct row *row, const void *data), const void *data);

/* --source, --runtime, --variant and --host; NULL selects all. */
struct run_selection {
    const char *source;
    const char *runtime;
    const char *variant;
    const char *host;
};

/* Whether a row fits a struct run_selection. For rows_filter. */
bool row_is_selected(const struct row *row, const void *selection);

#endif
