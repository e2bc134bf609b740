/* What the runs between two ends add to a comparison of the ends alone. */
#ifndef TRENDS_SETTLE_H
#define TRENDS_SETTLE_H

#include "gate/verdict.h"
#include "trends/changes.h"

/*
 * Makes an unchanged result regressed or improved where the series' own changes add up to about
 * its ratio. `trends` is cropped to the commits from `first` up to `end`, which lie between the
 * ends; with `is_reversed` the verdict's base is the newer end.
 */
void settle_by_changes(struct arena *arena, const struct trends *trends, size_t first, size_t end,
                       bool is_reversed, struct verdict *verdict);

#endif
