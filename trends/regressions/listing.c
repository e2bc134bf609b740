#include "trends/regressions/listing.h"

#include <stdlib.h>

static double weight_of(const struct regression *one)
{
    if (!regression_is_slowdown(one))
        return (double)one->members.count;
    return one->size * (one->state == REGRESSION_OPEN ? one->share_left : 1);
}

/* Steps and drifts rank together, by their size. */
static int rank_of(const struct regression *one)
{
    return regression_is_slowdown(one) ? REGRESSION_STEP : (int)one->kind;
}

static int compare_regressions(const void *left, const void *right)
{
    const struct regression *a = left;
    const struct regression *b = right;

    if ((a->state == REGRESSION_OPEN) != (b->state == REGRESSION_OPEN))
        return a->state == REGRESSION_OPEN ? -1 : 1;
    if (rank_of(a) != rank_of(b))
        return rank_of(a) - rank_of(b);
    if (weight_of(a) != weight_of(b))
        return weight_of(a) > weight_of(b) ? -1 : 1;
    return (a->id < b->id) - (a->id > b->id);
}

struct regressions regressions_listed(struct arena *arena, const struct regressions *all,
                                      const char *branch, bool with_closed)
{
    struct regressions listed = { 0 };

    for (size_t i = 0; i < all->count; i++)
        if ((!branch || text_equal(all->items[i].branch, branch)) &&
            (with_closed || all->items[i].state == REGRESSION_OPEN))
            *ARENA_PUSH(arena, listed.items, listed.count) = all->items[i];
    if (listed.count > 1)
        qsort(listed.items, listed.count, sizeof *listed.items, compare_regressions);
    return listed;
}
