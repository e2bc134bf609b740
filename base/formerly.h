/* Numbered names ("parse #2"), and the name that a benchmark had in earlier releases. */
#ifndef BASE_FORMERLY_H
#define BASE_FORMERLY_H

#include "base/row.h"

/* The first of a name has no number. */
const char *name_numbered(struct arena *arena, const char *stem, size_t place);

/* The reverse: gives the place, from 1, and the length of the stem. */
size_t name_place(const char *name, size_t *stem_length);

/* meta.formerly */
struct formerly {
    const char *name; /* without a number */
    const char *runtime;
    size_t place; /* among the `count` benchmarks of its run that had this name */
    size_t count;
    bool was_split; /* it was stored as any number of benchmarks of that name */
};

/* With its number. */
const char *formerly_name(struct arena *arena, const struct formerly *formerly);

/* A quick look, which does not parse the meta. */
bool row_has_formerly(const struct row *row);

/* False where the row's meta has none, or a damaged one. */
bool row_formerly(struct arena *arena, const struct row *row, struct formerly *out);

/* Does nothing to a row that has one already. */
void row_set_formerly(struct arena *arena, struct row *row, const struct formerly *formerly);

#endif
