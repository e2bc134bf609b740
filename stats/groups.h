/* Runs that fall into groups with levels of their own, such as CPU models. */
#ifndef STATS_GROUPS_H
#define STATS_GROUPS_H

#include "base/arena.h"

/*
 * For each group, how far its scores lie above those of the largest group: the median difference
 * between neighbouring runs, which a step of the whole sequence does not disturb. It is 0 for a
 * group without scores. The runs are oldest first, and NaN where absent.
 */
double *stats_group_offsets(struct arena *arena, const double *scores, const size_t *groups,
                            size_t count, size_t group_count);

#endif
