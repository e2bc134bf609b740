/* The level of a series over a few runs. */
#ifndef GATE_LEVELS_H
#define GATE_LEVELS_H

#include "base/row.h"

enum { FEW_RUNS = 5 };

/* The median value of the first or last FEW_RUNS entries that are not NULL; NaN if none. */
double level_at_start(const struct row *const *rows, size_t count);
double level_at_end(const struct row *const *rows, size_t count);

/* The median value of at least one row. */
double level_of_all(const struct row *const *rows, size_t count);

/* How many times worse `after` is than `before`. */
double level_worsening(enum better better, double before, double after);

#endif
