/*
 * Two profiles: the calls that carry the growth. Of the sites that grew beyond noise, the best is
 * the one that most sharply parts the stacks that grew from those that did not, and of equally
 * sharp ones the outermost. Its stacks are then set aside, and the search is repeated.
 */
#include <math.h>
#include <stdlib.h>

#include "explain/growth/candidates.h"
#include "explain/targets.h"

/* Exact counts have no noise to hide a small change in. */
#define SMALLEST_EXACT_SHARE 0.001
/* A loaded machine stalls, which lands on one small line. So the more the rest changed, by the
 * logarithm of its ratio times this, the larger a finding must be. */
#define STALL_FACTOR 4
/* A call that this much of both profiles passes through is the trunk. */
#define TRUNK_SHARE 0.8
/* Cost that moved is worth a note from this share of the profile. */
#define NOTABLE_SHIFT 0.2
/* A collector's work is the doing of own code, so it comes first only if it is far larger. */
#define LIBRARY_WEIGHT 0.25

static void sum_costs(struct growth_search *search)
{
    search->total = (struct cost){ 0 };
    for (size_t i = 0; i < search->ranking->sites.count; i++)
        search->candidates[i] = (struct candidate){ 0 };
    for (size_t side = 0; side < SIDES; side++) {
        EACH_CHAIN (chain, &search->left[side]) {
            cost_add(&search->total, side, chain);
            search->candidates[chain_end(chain)].charged += side == HEAD ? chain->value : 0;
            for (size_t at = 0; at < chain->depth; at++)
                cost_add(&search->candidates[chain->sites[at]].cost, side, chain);
        }
    }
}

static bool is_trunk(const struct growth_search *search, const struct candidate *candidate)
{
    for (size_t side = 0; side < SIDES; side++)
        if (candidate->cost.value[side] < TRUNK_SHARE * search->total.value[side])
            return false;
    return candidate->charged * 2 < candidate->cost.value[HEAD];
}

static uint32_t find_sharpest(struct growth_search *search)
{
    uint32_t best = NO_SITE;

    for (uint32_t i = 0; i < search->ranking->sites.count; i++) {
        struct candidate *candidate = &search->candidates[i];
        struct cost rest = cost_less(&search->total, &candidate->cost);
        double unsteadiness = fabs(log(noise_slowdown(&search->noise, &rest)));

        if (candidate->cost.value[HEAD] - candidate->cost.value[BASE] <
                search->smallest * (1 + STALL_FACTOR * unsteadiness) ||
            is_trunk(search, candidate) ||
            !noise_is_exceeded(&search->noise, &candidate->cost, &rest))
            continue;
        candidate->contrast = noise_contrast(&search->noise, &candidate->cost, &rest);
        if (best == NO_SITE || candidate->contrast > search->candidates[best].contrast)
            best = i;
    }
    return best;
}

static void report_site(struct growth_search *search, uint32_t site)
{
    struct ranking *ranking = search->ranking;
    const struct cost *cost = &search->candidates[site].cost;
    double growth = cost->value[HEAD] - cost->value[BASE];
    struct cost rest = cost_less(&search->total, cost);

    if (site == CUT_SITE) {
        ranking->cut = growth;
    } else if (!has_only_moved(search, site)) {
        struct target *target = ARENA_PUSH(search->arena, ranking->targets, ranking->count);

        target->base = cost->value[BASE];
        target->head = cost->value[HEAD];
        target_describe(search->arena, ranking,
                        &(struct selection){
                            .site = site,
                            .includes_callees = true,
                            .slowdown = fmax(1, noise_slowdown(&search->noise, &rest)),
                            .chains = search->left,
                        },
                        target);
    } else if (ranking->basis == BASIS_EQUAL_WORK &&
               growth >= NOTABLE_SHIFT * search->whole.value[HEAD]) {
        strings_note(search->arena, &ranking->notes,
                     "Cost moved to %s from other lines near it. If both sides ran for a fixed "
                     "time, give --base-ops and --head-ops.",
                     frame_label(search->arena, ranking->sites.items[site].frame));
    }
}

static void set_aside(struct chains *chains, uint32_t site)
{
    size_t kept = 0;

    EACH_CHAIN (chain, chains) {
        if (!chain_has(chain, site))
            chains->items[kept++] = *chain;
    }
    chains->count = kept;
}

static void search_growth(struct growth_search *search, struct arena *scratch,
                          bool speed_may_differ)
{
    struct ranking *ranking = search->ranking;
    size_t candidates = 0;

    for (size_t side = 0; side < SIDES; side++) {
        const struct chains *all = &ranking->sides[side].chains;

        search->left[side] =
            (struct chains){ arena_copy(scratch, all->items, all->count, sizeof *all->items),
                             all->count };
    }
    sum_costs(search);
    search->whole = search->total;
    search->smallest =
        fmax(SMALLEST_COST, (profile_is_exact(ranking->sides[HEAD].profile) ? SMALLEST_EXACT_SHARE
                                                                            : SMALLEST_SHARE) *
                                search->total.value[HEAD]);
    for (size_t i = 0; i < ranking->sites.count; i++)
        candidates += search->candidates[i].cost.value[HEAD] >= search->smallest;
    search->noise = noise_of(&search->total, candidates, speed_may_differ);
    /* Small sharp findings may come before large ones, so more are sought than are listed. */
    for (size_t round = 0; round < 4 * (size_t)TARGET_LIMIT; round++) {
        uint32_t site = find_sharpest(search);

        if (site == NO_SITE)
            break;
        site = choose_on_path(search, site);
        report_site(search, site);
        for (size_t side = 0; side < SIDES; side++)
            set_aside(&search->left[side], site);
        sum_costs(search);
    }
}

static double importance_of(const struct target *target)
{
    return (target->head - target->base) * (target->site->is_own ? 1 : LIBRARY_WEIGHT);
}

static int compare_targets(const void *a, const void *b)
{
    const struct target *left = a;
    const struct target *right = b;

    if (importance_of(left) != importance_of(right))
        return importance_of(left) > importance_of(right) ? -1 : 1;
    return left->site < right->site ? -1 : 1;
}

static void note_even_growth(struct growth_search *search)
{
    const struct cost *whole = &search->whole;
    struct noise steady = noise_of(whole, 1, false);

    if (whole->value[BASE] > 0 && noise_is_exceeded(&steady, whole, &(struct cost){ 0 }))
        strings_note(search->arena, &search->ranking->notes,
                     "Everything grew in proportion, %.3g times, as it does with more operations "
                     "or a slower machine.",
                     whole->value[HEAD] / whole->value[BASE]);
}

void find_growth(struct arena *arena, struct ranking *ranking, bool is_known_slower)
{
    struct arena scratch = { 0 };
    struct growth_search search = {
        .arena = arena,
        .ranking = ranking,
        .candidates = ARENA_ARRAY(&scratch, struct candidate, ranking->sites.count),
    };
    bool is_timed = profile_is_timed(ranking->sides[HEAD].profile);

    search_growth(&search, &scratch, is_timed);
    if (is_timed && is_known_slower && ranking->count == 0 && ranking->cut == 0)
        search_growth(&search, &scratch, false);
    if (ranking->count == 0 && ranking->cut == 0)
        note_even_growth(&search);
    ranking->slowdown = noise_slowdown(&search.noise, &search.total);
    ranking->whole = ranking->cut;
    for (size_t i = 0; i < ranking->count; i++)
        ranking->whole += ranking->targets[i].head - ranking->targets[i].base;
    ranking->whole = fmax(ranking->whole, search.whole.value[HEAD] - search.whole.value[BASE]);
    if (ranking->count)
        qsort(ranking->targets, ranking->count, sizeof *ranking->targets, compare_targets);
    if (ranking->count > TARGET_LIMIT)
        ranking->count = TARGET_LIMIT;
    arena_release(&scratch);
}
