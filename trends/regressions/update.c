#include "trends/regressions/update.h"

#include <stdlib.h>

#include "trends/regressions/review.h"

static int compare_beginnings(const void *left, const void *right)
{
    const struct regression *a = left;
    const struct regression *b = right;
    int order = (a->began_at > b->began_at) - (a->began_at < b->began_at);

    order = order ? order : text_compare(a->name, b->name);
    order = order ? order : text_compare(a->runtime, b->runtime);
    return order ? order : text_compare(a->metric, b->metric);
}

void regressions_update(const struct sources *sources, const struct branch_evidence *evidence,
                        int64_t now, struct regressions *all)
{
    struct review review = { .arena = sources->arena,
                             .policy = evidence->policy,
                             .branch_name = evidence->name,
                             .branch = &evidence->history.branch,
                             .failures = &evidence->failures,
                             .timelines = &evidence->history.timelines,
                             .trends = &evidence->history.trends,
                             .now = now,
                             .all = all };
    size_t known = all->count;

    /* A job that finishes after a later one's would undo what that one saw. */
    if (review_is_behind(&review)) {
        sources->note("the regressions were updated from a newer commit, and stay as they are");
        return;
    }
    review_slowdowns(&review);
    review_absences(&review);
    if (all->count > known)
        qsort(all->items + known, all->count - known, sizeof *all->items, compare_beginnings);
    review_causes(&review, sources, &evidence->acceptances);
}
