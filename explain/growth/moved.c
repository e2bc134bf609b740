/* Cost that a refactoring moved looks like growth where it arrived. */
#include <math.h>

#include "explain/growth/candidates.h"

/* Whether the stack lies where the site's cost would have been before a refactoring or renaming. */
static bool is_neighbour(const struct growth_search *search, const struct chain *chain,
                         uint32_t site, const bool *is_caller)
{
    const struct site *sites = search->ranking->sites.items;
    bool is_near = false;

    if (is_caller[chain_end(chain)] || sites[chain_end(chain)].function == sites[site].function)
        return true;
    for (size_t at = 0; at < chain->depth; at++) {
        const double *value = search->candidates[chain->sites[at]].cost.value;
        /* Lines that only the head has count too, as sampling misses small lines on both sides. */
        bool is_on_one_side = value[BASE] == 0 || value[HEAD] == 0;

        if (is_on_one_side && (is_near || sites[chain->sites[at]].function == sites[site].function))
            return true;
        is_near = is_caller[chain->sites[at]];
    }
    return false;
}

bool has_only_moved(const struct growth_search *search, uint32_t site)
{
    struct arena scratch = { 0 };
    bool *is_caller = ARENA_ARRAY(&scratch, bool, search->ranking->sites.count);
    const struct cost *cost = &search->candidates[site].cost;
    struct cost neighbours = { 0 };
    struct cost rest = { 0 };

    EACH_CHAIN (chain, &search->left[HEAD]) {
        size_t at = chain_find(chain, site);

        if (at > 0 && at < chain->depth)
            is_caller[chain->sites[at - 1]] = true;
    }
    for (size_t side = 0; side < SIDES; side++) {
        EACH_CHAIN (chain, &search->left[side]) {
            if (!chain_has(chain, site))
                cost_add(is_neighbour(search, chain, site, is_caller) ? &neighbours : &rest, side,
                         chain);
        }
    }
    arena_release(&scratch);

    double ratio = fmin(1, noise_slowdown(&search->noise, &rest));
    double loss = ratio * neighbours.value[BASE] - neighbours.value[HEAD];

    return 2 * loss > cost->value[HEAD] - ratio * cost->value[BASE] &&
           loss > 2 * noise_error(&search->noise, &neighbours, ratio);
}
