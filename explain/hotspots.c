/*
 * One profile: first the call that is responsible for most, then the lines that are charged most.
 * From each costly line the search climbs to its caller for as long as that call does little else.
 */
#include <math.h>
#include <stdlib.h>

#include "explain/targets.h"

/* A caller answers for a helper's computing when this much of it comes by way of that caller... */
#define CALLER_SHARE 0.6
/* ...and for a line that is a call itself, and so an answer already, when this much does. */
#define SOLE_CALLER_SHARE 0.85
/* A call is the trunk when it also carries this much of everything else that the project does... */
#define TRUNK_SHARE_OF_REST 0.15
/* ...or when this much of its own cost is for something else. */
#define TRUNK_SHARE_OF_CALL 0.125
/* A call in `main`, or above many small costs, is the trunk when it carries this much of the run.
 */
#define TRUNK_SHARE 0.9
/* The cost beneath a line is diffuse when no function has this much of it. */
#define DIFFUSE_SHARE 0.4
/* A line that is itself charged this much of its cost calls a library that calls back. */
#define CALLBACK_SHARE 0.25

/* Functions that call each other could be climbed for ever. */
enum { CLIMB_LIMIT = 32 };

struct site_cost {
    double value;   /* of the stacks through it */
    double charged; /* of those that end in it */
    double self;    /* of those that end in it and in no library */
    double height;  /* the distance from the chain's end, weighted by value */
};

struct hotspot_search {
    struct arena scratch;
    const struct sites *sites;
    const struct chains *chains;
    struct site_cost *costs;
    double *function_costs; /* what is charged to each */
    double own_total;
};

struct hotspot {
    uint32_t site;
    double value;
    bool includes_callees;
};

static void sum_costs(struct hotspot_search *search)
{
    search->costs = ARENA_ARRAY(&search->scratch, struct site_cost, search->sites->count);
    search->function_costs = ARENA_ARRAY(&search->scratch, double, search->sites->function_count);
    EACH_CHAIN (chain, search->chains) {
        const struct site *end = &search->sites->items[chain_end(chain)];

        search->costs[chain_end(chain)].charged += chain->value;
        search->costs[chain_end(chain)].self += chain->charged ? 0 : chain->value;
        search->function_costs[end->function] += chain->value;
        search->own_total += end->is_own ? chain->value : 0;
        for (size_t at = 0; at < chain->depth; at++) {
            search->costs[chain->sites[at]].value += chain->value;
            search->costs[chain->sites[at]].height += chain->value * (double)(chain->depth - at);
        }
    }
}

static bool does_own_work(const struct site_cost *cost)
{
    return cost->self * 2 > cost->charged;
}

/* The lines of a function that compute, as opposed to calling, are one piece of work. */
static bool is_part_of(const struct hotspot_search *search, uint32_t site,
                       const struct hotspot *hotspot)
{
    return site == hotspot->site ||
           (!hotspot->includes_callees && does_own_work(&search->costs[hotspot->site]) &&
            does_own_work(&search->costs[site]) &&
            search->sites->items[site].function == search->sites->items[hotspot->site].function);
}

/* Sets the hotspot's whole cost, and gives the caller that brings most of it, with that part. */
static struct hotspot find_caller(struct hotspot_search *search, struct hotspot *hotspot)
{
    double *parts = ARENA_ARRAY(&search->scratch, double, search->sites->count);
    struct hotspot caller = { NO_SITE, 0, true };
    uint32_t function = search->sites->items[hotspot->site].function;

    hotspot->value = 0;
    EACH_CHAIN (chain, search->chains) {
        size_t at = hotspot->includes_callees ? chain_find(chain, hotspot->site) : chain->depth - 1;

        if (at == chain->depth || !is_part_of(search, chain->sites[at], hotspot))
            continue;
        hotspot->value += chain->value;
        while (at > 0 && search->sites->items[chain->sites[at - 1]].function == function)
            at--;
        if (at > 0 && (parts[chain->sites[at - 1]] += chain->value) > caller.value)
            caller = (struct hotspot){ chain->sites[at - 1], parts[chain->sites[at - 1]], true };
    }
    return caller;
}

static bool is_trunk(const struct hotspot_search *search, const struct hotspot *caller,
                     const struct hotspot *callee)
{
    const struct site_cost *cost = &search->costs[caller->site];
    /* A line's own cost is part of its call, but that of a function with no lines is other work. */
    double charged = search->sites->items[caller->site].frame->line ? cost->charged : 0;
    double other = fmax(0, cost->value - caller->value - charged);

    if (other >= TRUNK_SHARE_OF_CALL * cost->value)
        return true;
    if (charged >= CALLBACK_SHARE * cost->value && !does_own_work(cost))
        return false;
    /* That `main` calls a function says no more than the function's name does. */
    if (search->sites->items[caller->site].is_driver &&
        (search->costs[callee->site].charged >=
             CALLBACK_SHARE * search->costs[callee->site].value ||
         cost->value >= TRUNK_SHARE * search->own_total))
        return true;
    return other >= TRUNK_SHARE_OF_REST * (search->own_total - caller->value - charged) ||
           cost->value >= search->own_total;
}

static struct hotspot climb(struct hotspot_search *search, struct hotspot hotspot)
{
    const struct site *sites = search->sites->items;

    for (size_t step = 0; step < CLIMB_LIMIT; step++) {
        struct hotspot caller = find_caller(search, &hotspot);
        const struct site_cost *cost = &search->costs[hotspot.site];
        bool is_call = hotspot.includes_callees || cost->self * 4 < cost->charged;

        if (caller.site == NO_SITE ||
            caller.value < (is_call ? SOLE_CALLER_SHARE : CALLER_SHARE) * hotspot.value ||
            (sites[hotspot.site].frame->line && !sites[caller.site].frame->line) ||
            is_trunk(search, &caller, &hotspot))
            break;
        hotspot = caller;
    }
    return hotspot;
}

/* The deepest of the project's lines that more than half of the run passes through. */
static uint32_t find_majority_line(const struct hotspot_search *search, double whole)
{
    const struct site_cost *costs = search->costs;
    uint32_t best = NO_SITE;

    for (uint32_t i = 0; i < search->sites->count; i++)
        if (search->sites->items[i].is_own && costs[i].value * 2 > whole &&
            (best == NO_SITE ||
             costs[i].height / costs[i].value < costs[best].height / costs[best].value))
            best = i;
    return best;
}

/* Such a line says more than those beneath it if many callers meet in it, or if none stands out. */
static bool gathers_cost(struct hotspot_search *search, uint32_t site)
{
    struct hotspot line = { site, 0, true };
    struct hotspot caller = find_caller(search, &line);
    double largest = 0;

    if (caller.site == NO_SITE || search->sites->items[site].is_driver)
        return false;
    if (caller.value < CALLER_SHARE * line.value)
        return true;
    EACH_CHAIN (chain, search->chains) {
        if (chain_has(chain, site))
            largest = fmax(largest,
                           search->function_costs[search->sites->items[chain_end(chain)].function]);
    }
    return line.value < TRUNK_SHARE * search->own_total && largest < DIFFUSE_SHARE * line.value;
}

static struct hotspot find_responsible(struct hotspot_search *search, const struct hotspot *lines,
                                       size_t count, double whole)
{
    uint32_t majority = find_majority_line(search, whole);
    struct hotspot best = { NO_SITE, 0, false };

    for (size_t i = 0; i < count; i++) {
        struct hotspot call = climb(search, lines[i]);

        /* A function's heaviest line stands for it only when that is most of the run. */
        if (!call.includes_callees && call.value * 2 <= whole)
            call.value = lines[i].value;
        if (i == 0 || call.value > best.value)
            best = call;
    }
    if (majority != NO_SITE && best.value * 2 <= whole && gathers_cost(search, majority))
        best = climb(search, (struct hotspot){ majority, 0, true });
    return best;
}

static int compare_hotspots(const void *a, const void *b)
{
    const struct hotspot *left = a;
    const struct hotspot *right = b;

    if (left->value != right->value)
        return left->value > right->value ? -1 : 1;
    return left->site < right->site ? -1 : 1;
}

static void add_target(struct arena *arena, struct ranking *ranking,
                       const struct hotspot_search *search, const struct hotspot *hotspot)
{
    struct target *target = ARENA_PUSH(arena, ranking->targets, ranking->count);
    const struct site_cost *cost = &search->costs[hotspot->site];
    const struct chains chains[SIDES] = { [HEAD] = *search->chains };

    target->head = hotspot->includes_callees ? cost->value : cost->charged;
    target_describe(arena, ranking,
                    &(struct selection){ hotspot->site, hotspot->includes_callees, 1, chains },
                    target);
}

void find_hotspots(struct arena *arena, struct ranking *ranking)
{
    const struct profile_side *head = &ranking->sides[HEAD];
    struct hotspot_search search = { .sites = &ranking->sites, .chains = &head->chains };
    struct hotspot *lines = ARENA_ARRAY(&search.scratch, struct hotspot, ranking->sites.count);
    size_t count = 0;

    sum_costs(&search);
    ranking->whole = head->profile->volume * head->scale;
    ranking->cut = search.costs[CUT_SITE].charged;
    for (uint32_t i = CUT_SITE + 1; i < ranking->sites.count; i++)
        if (search.costs[i].charged > 0)
            lines[count++] = (struct hotspot){ i, search.costs[i].charged, false };
    qsort(lines, count, sizeof *lines, compare_hotspots);
    while (count > TARGET_LIMIT ||
           (count > 1 && lines[count - 1].value < SMALLEST_SHARE * ranking->whole))
        count--;

    struct hotspot first = find_responsible(&search, lines, count, ranking->whole);

    if (first.site != NO_SITE)
        add_target(arena, ranking, &search, &first);
    for (size_t i = 0; i < count && ranking->count < TARGET_LIMIT; i++)
        if (lines[i].site != first.site)
            add_target(arena, ranking, &search, &lines[i]);
    arena_release(&search.scratch);
}
