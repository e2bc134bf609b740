#include "trends/settle.h"

#include <math.h>

#include "base/row_key.h"

enum { SERIES_KEY = KEY_METRIC | KEY_VERSION | KEY_HOST };

/* The logarithm of how many times worse, and half the width of its interval. */
struct net_change {
    double size;
    double margin;
};

/* Changes of the whole suite or with the host may be the runners', and are left out. */
static struct net_change net_change_of(const struct changes *changes, size_t first, size_t end)
{
    struct net_change net = { 0 };

    for (size_t i = 0; i < changes->count; i++) {
        const struct change *change = &changes->items[i];

        if (change->with_suite || change_is_of_host(change))
            continue;
        net.size += change->size * change_share_within(change, first, end);
        net.margin = hypot(net.margin, change->margin);
    }
    return net;
}

static void settle(struct result *result, struct net_change net, double smallest_ratio)
{
    struct finding *finding = &result->finding;
    double pooled = log(result_worsening(result));
    /* The interval holds both estimates, so it takes in 1 where they disagree. */
    double margin = net.margin + fabs(pooled - net.size);

    if (!isfinite(pooled) || fmin(fabs(pooled), fabs(net.size)) < log(smallest_ratio) ||
        !(fabs(pooled) > margin))
        return;
    finding->status = pooled > 0 ? STATUS_REGRESSED : STATUS_IMPROVED;
    finding->ci_low = finding->ratio * exp(-margin);
    finding->ci_high = finding->ratio * exp(margin);
    finding->ratio_sd = finding->p_value = finding->smallest_detectable = NAN;
    finding->method = "changes";
    finding->reason = "the runs between the ends show a lasting change of this size";
}

void settle_by_changes(struct arena *arena, const struct trends *trends, size_t first, size_t end,
                       bool is_reversed, struct verdict *verdict)
{
    struct map numbers = { 0 };
    struct buf key = { 0 };

    for (size_t i = 0; i < trends->timelines.count; i++) {
        const struct timeline *timeline = &trends->timelines.items[i];
        const struct row *head = is_reversed ? timeline->points->row : timeline->row;

        map_put(arena, &numbers, arena_printf(arena, "%s", row_key(&key, head, SERIES_KEY)), i);
    }
    for (size_t i = 0, number; i < verdict->count; i++) {
        struct result *result = &verdict->results[i];

        if (result->finding.status != STATUS_UNCHANGED || result->better == BETTER_NONE ||
            !map_get(&numbers, row_key(&key, result->row, SERIES_KEY), &number))
            continue;

        struct net_change net = net_change_of(&trends->series[number].changes, first, end);

        net.size = is_reversed ? -net.size : net.size;
        settle(result, net, trends->timelines.items[number].treatment.smallest_ratio);
    }
    buf_release(&key);
    verdict_finish(verdict);
}
