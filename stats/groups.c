#include "stats/groups.h"

#include <math.h>

#include "stats/descriptive.h"

double *stats_group_offsets(struct arena *arena, const double *scores, const size_t *groups,
                            size_t count, size_t group_count)
{
    double *offsets = ARENA_ARRAY(arena, double, group_count);
    double *differences = ARENA_ARRAY(arena, double, count);
    size_t *sizes = ARENA_ARRAY(arena, size_t, group_count);
    size_t largest = 0;

    for (size_t run = 0; run < count; run++)
        if (!isnan(scores[run]) && ++sizes[groups[run]] > sizes[largest])
            largest = groups[run];
    for (size_t group = 0; group < group_count; group++) {
        size_t found = 0;
        size_t previous = count;

        for (size_t run = 0; run < count; run++) {
            if (isnan(scores[run]) || (groups[run] != group && groups[run] != largest))
                continue;
            if (previous < count && groups[previous] != groups[run])
                differences[found++] =
                    (groups[run] == group ? 1 : -1) * (scores[run] - scores[previous]);
            previous = run;
        }
        offsets[group] = found > 0 ? stats_select_median(differences, found) : 0;
    }
    return offsets;
}
