/* The commits that a history measured, numbered from 0 in commit order. */
#ifndef TRENDS_MEASURED_H
#define TRENDS_MEASURED_H

#include "base/map.h"
#include "base/row.h"

/* A run that names no commit counts as one by itself. */
struct measured_commit {
    const struct provenance *run; /* its first */
    size_t first_row;
    size_t runs_before;
    /* When it or a later commit was first measured, so that a late re-run keeps its place. */
    int64_t time;
};

struct measured {
    struct measured_commit *items; /* one more than `count`: the last has the totals */
    size_t count;
    struct map numbers; /* by SHA */
};

/* `history` is in commit order, oldest first. */
struct measured measured_of(struct arena *arena, const struct rows *history);

/* The number of the commit that has the row at this index of the history. */
size_t measured_of_row(const struct measured *measured, size_t row);

/* How many were measured before an instant. */
size_t measured_before(const struct measured *measured, int64_t time);

/* The number of a commit. For one that is not among them, or NULL, it goes by the time. */
size_t measured_find(const struct measured *measured, const char *sha, int64_t time);

/* The rows of the commits from `first` up to but not including `end`. */
struct rows measured_rows(const struct measured *measured, const struct rows *history, size_t first,
                          size_t end);

#endif
