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

/*
 * Puts rows in commit order, oldest first, the rows of a run staying together. `ancestors` is
 * nearest first; runs of other commits, or all when it is empty, go by time and then as given.
 */
void rows_sort_by_commit(struct arena *arena, struct rows *rows, const struct strings *ancestors);

/* The rows that `keeps` accepts, in order. */
struct rows rows_filter(struct arena *arena, const struct rows *rows,
                        bool (*keeps)(const struct row *row, const void *data), const void *data);

#endif
