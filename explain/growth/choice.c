/* Every call on a path that grew carries the growth. This is which of them is responsible. */
#include <math.h>

#include "explain/growth/candidates.h"

/* Contrasts are equal within this part of the larger, and within the chi-squared test's 5% point.
 */
#define TIE_SHARE 0.03
#define TIE_CONTRAST 4
/* A site is on the way to another, or beneath it, when this much of the other passes through it. */
#define ON_PATH_SHARE 0.6
/* A line that the change touched is preferred while it has this much of the best contrast. */
#define CHANGED_CONTRAST 0.5

static double depth_of(const struct candidate *candidate)
{
    return candidate->depth_sum / candidate->shared;
}

/* Among equals, a line says more than a whole function, and an outer call more than an inner. */
static bool is_preferred(const struct growth_search *search, uint32_t site, uint32_t other)
{
    const struct site *sites = search->ranking->sites.items;

    if (other == NO_SITE)
        return true;
    if (!sites[site].frame->line != !sites[other].frame->line)
        return sites[site].frame->line;
    return depth_of(&search->candidates[site]) < depth_of(&search->candidates[other]);
}

/*
 * That `main` calls a function says no more than the function's name does. Its call is the answer
 * only if it leads straight to the other line, and is new or finds that line merely passing it on.
 */
static bool driver_says_more(const struct candidate *driver, const struct candidate *inner)
{
    return depth_of(inner) - depth_of(driver) < 1.5 &&
           (driver->cost.value[BASE] == 0 || inner->charged * 2 < inner->cost.value[HEAD]);
}

static uint32_t break_tie(const struct growth_search *search, uint32_t anchor)
{
    const struct sites *sites = &search->ranking->sites;
    const struct candidate *candidates = search->candidates;
    double least = fmax(0, (1 - TIE_SHARE) * candidates[anchor].contrast - TIE_CONTRAST);
    uint32_t driver = NO_SITE;
    uint32_t inner = NO_SITE;

    for (uint32_t i = 0; i < sites->count; i++) {
        uint32_t *best = sites->items[i].is_driver ? &driver : &inner;

        if ((i == anchor || candidates[i].contrast > least) &&
            sites->items[i].is_changed == sites->items[anchor].is_changed &&
            is_preferred(search, i, *best))
            *best = i;
    }
    if (driver == NO_SITE || inner == NO_SITE)
        return inner == NO_SITE ? driver : inner;
    return is_preferred(search, driver, inner) && sites->items[driver].frame->line &&
                   driver_says_more(&candidates[driver], &candidates[inner])
               ? driver
               : inner;
}

/* A line that took to calling something else is known by that callee, more sharply than by itself.
 */
static void sharpen_by_callee(struct growth_search *search, uint32_t site)
{
    const struct ranking *ranking = search->ranking;
    struct arena scratch = { 0 };
    struct cost *costs = ARENA_ARRAY(&scratch, struct cost, ranking->sites.count);

    for (size_t side = 0; side < SIDES; side++) {
        EACH_CHAIN (chain, &search->left[side]) {
            if (chain_end(chain) == site && chain->charged > 0)
                cost_add(&costs[ranking->sides[side]
                                    .frame_sites[chain->stack->frames[chain->charged - 1]]],
                         side, chain);
        }
    }
    for (size_t i = 0; i < ranking->sites.count; i++) {
        struct cost rest = cost_less(&search->total, &costs[i]);

        if (noise_is_exceeded(&search->noise, &costs[i], &rest))
            search->candidates[site].contrast =
                fmax(search->candidates[site].contrast,
                     noise_contrast(&search->noise, &costs[i], &rest));
    }
    arena_release(&scratch);
}

uint32_t choose_on_path(struct growth_search *search, uint32_t sharpest)
{
    const struct sites *sites = &search->ranking->sites;
    struct candidate *candidates = search->candidates;
    uint32_t anchor = sharpest;

    EACH_CHAIN (chain, &search->left[HEAD]) {
        size_t place = chain_find(chain, sharpest);

        for (size_t at = 0; place < chain->depth && at < chain->depth; at++) {
            candidates[chain->sites[at]].shared += chain->value;
            candidates[chain->sites[at]].depth_sum += chain->value * ((double)at - (double)place);
        }
    }
    for (uint32_t i = 0; i < sites->count; i++) {
        if (candidates[i].shared < ON_PATH_SHARE * candidates[sharpest].shared)
            candidates[i].contrast = 0;
        else if (candidates[i].contrast > 0 && sites->items[i].is_own)
            sharpen_by_callee(search, i);
        anchor = candidates[i].contrast > candidates[anchor].contrast ? i : anchor;
    }

    double least_changed = CHANGED_CONTRAST * candidates[anchor].contrast;

    for (uint32_t i = 0; i < sites->count; i++) {
        if (sites->items[i].is_changed && candidates[i].contrast > least_changed) {
            anchor = i;
            least_changed = candidates[i].contrast;
        }
    }
    return break_tie(search, anchor);
}
