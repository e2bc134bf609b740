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

struct regressions regressions_brought_by(struct arena *arena, const struct regressions *listed,
                                          int64_t pr)
{
    struct regressions brought = { 0 };

    for (size_t i = 0; i < listed->count; i++)
        if (listed->items[i].blames_pr && listed->items[i].pr == pr)
            *ARENA_PUSH(arena, brought.items, brought.count) = listed->items[i];
    return brought;
}

struct regressions regressions_first_of_each_request(struct arena *arena,
                                                     const struct regressions *listed)
{
    struct regressions firsts = { 0 };

    for (size_t i = 0; i < listed->count; i++)
        if (listed->items[i].blames_pr &&
            regressions_brought_by(arena, &firsts, listed->items[i].pr).count == 0)
            *ARENA_PUSH(arena, firsts.items, firsts.count) = listed->items[i];
    return firsts;
}

struct regressions regressions_unannounced(struct arena *arena, const struct regressions *listed,
                                           bool by_comment)
{
    struct regressions due = { 0 };

    for (size_t i = 0; i < listed->count; i++)
        if (!(by_comment ? listed->items[i].commented_at : listed->items[i].notified_at))
            *ARENA_PUSH(arena, due.items, due.count) = listed->items[i];
    return due;
}
