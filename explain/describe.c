/* A target's path, category and advice, from the stacks that it stands for. */
#include <math.h>
#include <stdlib.h>

#include "base/key.h"
#include "explain/category.h"
#include "explain/libraries.h"
#include "explain/targets.h"

/* A step holds the cost when this much of the cost above goes through it. */
#define HOLDING_SHARE 0.4
/* Advice about a kind of work is given when libraries do that work for this much of the cost. */
#define ADVICE_SHARE 0.6

static const char call_advice[] =
    "Check how often this call is made, and whether its result can be kept or done without.";

/* One stack through the target. Those of the base count negatively. */
struct passage {
    const struct profile_side *side;
    const struct chain *chain;
    double value;
    size_t at; /* the target's frame; then, as a path is followed, the last one taken */
};

struct passages {
    struct passage *items;
    size_t count;
};

struct description {
    struct arena scratch;
    const struct ranking *ranking;
    struct passages passages;
    double value;
    double *sums; /* for each site, and last for the end of a stack; zero between uses */
    const struct work **work; /* for each site, once looked up */
};

static uint32_t site_at(const struct passage *passage, size_t at)
{
    return passage->side->frame_sites[passage->chain->stack->frames[at]];
}

static void gather(struct description *description, const struct selection *selection, size_t side)
{
    struct passages *passages = &description->passages;

    if (selection->chains[side].count == 0)
        return;
    EACH_CHAIN (chain, &selection->chains[side]) {
        struct passage passage = { &description->ranking->sides[side], chain,
                                   chain->value * (side == HEAD ? 1 : -selection->slowdown),
                                   selection->includes_callees ? chain->stack->depth - 1
                                                               : chain->charged };

        if (selection->includes_callees ? !chain_has(chain, selection->site)
                                        : chain_end(chain) != selection->site)
            continue;
        while (site_at(&passage, passage.at) != selection->site)
            passage.at--;
        description->value += passage.value;
        *ARENA_PUSH(&description->scratch, passages->items, passages->count) = passage;
    }
}

/* The next frame of another site, up or down; at or past the stack's depth if there is none. */
static size_t next_place(const struct passage *passage, bool is_upward)
{
    size_t at = passage->at;

    while (at < passage->chain->stack->depth &&
           site_at(passage, at) == site_at(passage, passage->at))
        at = is_upward ? at + 1 : at - 1;
    return at;
}

static size_t next_site(const struct description *description, const struct passage *passage,
                        bool is_upward)
{
    size_t at = next_place(passage, is_upward);

    return at < passage->chain->stack->depth ? site_at(passage, at)
                                             : description->ranking->sites.count;
}

/* Keeps the passages that go on by the way of most value. False where that way is to stop. */
static bool take_step(struct description *description, struct passages *passages, bool is_upward,
                      struct path_step *step)
{
    const struct sites *sites = &description->ranking->sites;
    double *sums = description->sums;
    size_t best = sites->count;
    size_t kept = 0;

    for (size_t i = 0; i < passages->count; i++)
        sums[next_site(description, &passages->items[i], is_upward)] += passages->items[i].value;
    for (size_t i = 0; i < passages->count; i++) {
        size_t site = next_site(description, &passages->items[i], is_upward);

        best = sums[site] > fmax(0, sums[best]) ? site : best;
    }
    *step = (struct path_step){ &sites->items[best], .value = sums[best] };
    for (size_t i = 0; i < passages->count; i++) {
        struct passage passage = passages->items[i];
        size_t site = next_site(description, &passage, is_upward);

        sums[site] = 0;
        if (site != best || best == sites->count)
            continue;
        passage.at = next_place(&passage, is_upward);
        step->is_own |= step->site->is_own && passage.at >= passage.chain->charged;
        passages->items[kept++] = passage;
    }
    passages->count = kept;
    return kept > 0;
}

static void follow(struct arena *arena, struct description *description, bool is_upward,
                   struct target *target)
{
    struct passages passages = description->passages;
    struct path_step step;

    passages.items =
        arena_copy(&description->scratch, passages.items, passages.count, sizeof *passages.items);
    while (take_step(description, &passages, is_upward, &step))
        *ARENA_PUSH(arena, target->path, target->path_depth) = step;
}

/* In one profile a caller shows all that it carries, which tells the trunk from a branch. */
static void weigh_callers(struct description *description, struct target *target)
{
    const struct ranking *ranking = description->ranking;
    double *values = ARENA_ARRAY(&description->scratch, double, ranking->sites.count);

    EACH_CHAIN (chain, &ranking->sides[HEAD].chains) {
        for (size_t at = 0; at < chain->depth; at++)
            values[chain->sites[at]] += chain->value;
    }
    for (size_t i = 0; i < target->path_index; i++)
        if (target->path[i].is_own)
            target->path[i].value = values[target->path[i].site - ranking->sites.items];
}

static void find_path(struct arena *arena, struct description *description, struct target *target)
{
    *ARENA_PUSH(arena, target->path, target->path_depth) =
        (struct path_step){ target->site, target->site->is_own, description->value };
    follow(arena, description, true, target);
    for (size_t i = 0; i < target->path_depth / 2; i++) {
        struct path_step outer = target->path[target->path_depth - 1 - i];

        target->path[target->path_depth - 1 - i] = target->path[i];
        target->path[i] = outer;
    }
    target->path_index = target->path_depth - 1;
    follow(arena, description, false, target);
    /* Steps were weighed net of the machine's slowdown, which the target's growth includes. */
    for (size_t i = 0; description->value > 0 && i < target->path_depth; i++)
        target->path[i].value =
            fmin(1, target->path[i].value / description->value) * (target->head - target->base);
    if (!description->ranking->sides[BASE].profile)
        weigh_callers(description, target);
}

/* Direct recursion counts once, so that its depth does not multiply the paths. */
static size_t count_paths(struct description *description)
{
    const struct ranking *ranking = description->ranking;
    struct map paths = { 0 };
    struct buf key = { 0 };

    for (size_t i = 0; i < description->passages.count; i++) {
        const struct passage *passage = &description->passages.items[i];
        const struct site *sites = ranking->sites.items;

        if (passage->side != &ranking->sides[HEAD])
            continue;
        KEY_OF(&key, "");
        for (size_t at = passage->at + 1; at < passage->chain->stack->depth; at++)
            if (sites[site_at(passage, at)].function != sites[site_at(passage, at - 1)].function)
                key_add_number(&key, sites[site_at(passage, at)].function);
        map_intern(&description->scratch, &paths, buf_text(&key));
    }
    buf_release(&key);
    return paths.count;
}

static const struct work *work_at(struct description *description, size_t site)
{
    if (!description->work[site])
        description->work[site] =
            work_of(&description->scratch, description->ranking->sites.items[site].frame);
    return description->work[site];
}

/*
 * What was asked of a library says more than how it was done: malloc's locking is allocation. The
 * name of the project's own function is a guess that gives a category and no advice.
 */
static const struct work *find_work(struct description *description, bool *is_certain)
{
    double by_any[WORK_KINDS] = { 0 };
    double by_library[WORK_KINDS] = { 0 };
    size_t best = 0;

    for (size_t i = 0; i < description->passages.count; i++) {
        const struct passage *passage = &description->passages.items[i];
        size_t at = passage->chain->charged;
        const struct work *work = work_kinds;

        while (!work->advice && at-- > 0) {
            const struct work *inner = work_at(description, site_at(passage, at));

            work = inner->advice || work == work_kinds ? inner : work;
        }
        by_library[work - work_kinds] += passage->value;
        if (work == work_kinds)
            work = work_at(description, site_at(passage, passage->chain->charged));
        by_any[work - work_kinds] += passage->value;
    }
    for (size_t kind = 0; kind < WORK_KINDS; kind++)
        best = by_any[kind] > by_any[best] ? kind : best;
    *is_certain = by_library[best] >= ADVICE_SHARE * description->value;
    return &work_kinds[best];
}

static void find_where_spent(struct description *description, const struct work *work,
                             struct target *target)
{
    const struct path_step *path = target->path;
    double least = HOLDING_SHARE * path[target->path_index].value;

    target->spent_index = target->path_index;
    for (size_t i = target->path_index + 1; i < target->path_depth && path[i - 1].value >= least;
         i++)
        target->spent_index = path[i].is_own ? i : target->spent_index;

    size_t next = target->spent_index + 1;

    if (next == target->path_depth || path[next].is_own ||
        is_interruption(path[next].site->frame->function) ||
        path[next].value < HOLDING_SHARE * path[next - 1].value)
        return;
    target->library_index = next;
    for (size_t i = target->path_depth; work != work_kinds && i-- > next;)
        if (work_of(&description->scratch, path[i].site->frame) == work)
            target->library_index = i;
}

void target_describe(struct arena *arena, const struct ranking *ranking,
                     const struct selection *selection, struct target *target)
{
    struct description description = { .ranking = ranking };
    bool is_certain = true;

    description.sums = ARENA_ARRAY(&description.scratch, double, ranking->sites.count + 1);
    description.work = ARENA_ARRAY(&description.scratch, const struct work *, ranking->sites.count);
    gather(&description, selection, HEAD);
    for (size_t i = 0; i < description.passages.count; i++)
        if (site_at(&description.passages.items[i], 0) == selection->site)
            target->self += description.passages.items[i].value;
    gather(&description, selection, BASE);
    target->site = &ranking->sites.items[selection->site];
    target->path_count = count_paths(&description);
    find_path(arena, &description, target);

    const struct work *work = work_of_profile(ranking->sides[HEAD].profile);

    if (!work)
        work = find_work(&description, &is_certain);
    find_where_spent(&description, work, target);
    target->category = work->category;
    target->advice = is_certain ? work->advice : NULL;
    if (!target->advice && target->spent_index != target->path_index)
        target->advice = call_advice;
    arena_release(&description.scratch);
}
