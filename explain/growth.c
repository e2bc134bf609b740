/*
 * Two profiles: the calls that carry the growth. Of the sites that grew beyond noise, the best is
 * the one that most sharply parts the stacks that grew from those that did not, and of equally
 * sharp ones the outermost. Its stacks are then set aside, and the search is repeated.
 */
#include <math.h>
#include <stdlib.h>

#include "explain/noise.h"
#include "explain/targets.h"

/* Exact counts have no noise to hide a small change in. */
#define SMALLEST_EXACT_SHARE 0.001
/* A loaded machine stalls, which lands on one small line. So the more the rest changed, by the
 * logarithm of its ratio times this, the larger a finding must be. */
#define STALL_FACTOR 4
/* A call that this much of both profiles passes through is the trunk. */
#define TRUNK_SHARE 0.8
/* Contrasts are equal within this part of the larger, and within the chi-squared test's 5% point.
 */
#define TIE_SHARE 0.03
#define TIE_CONTRAST 4
/* A site is on the way to another, or beneath it, when this much of the other passes through it. */
#define ON_PATH_SHARE 0.6
/* A line that the change touched is preferred while it has this much of the best contrast. */
#define CHANGED_CONTRAST 0.5
/* Cost that moved is worth a note from this share of the profile. */
#define NOTABLE_SHIFT 0.2
/* A collector's work is the doing of own code, so it comes first only if it is far larger. */
#define LIBRARY_WEIGHT 0.25

struct candidate {
    struct cost cost;
    double charged;  /* in the head */
    double contrast; /* 0 unless it grew beyond noise */
    /* These two are of the head's stacks that pass through the best site too. */
    double shared;
    double depth_sum;
};

struct growth_search {
    struct arena *arena;
    struct ranking *ranking;
    struct noise noise;
    double smallest;   /* growth worth reporting */
    struct cost whole; /* of all stacks */
    struct cost total; /* of those that are left */
    struct chains left[SIDES];
    struct candidate *candidates;
};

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

static uint32_t choose_on_path(struct growth_search *search, uint32_t sharpest)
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

/* Whether the neighbours lost half of what the site gained, which is then no new cost. */
static bool has_only_moved(const struct growth_search *search, uint32_t site)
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
