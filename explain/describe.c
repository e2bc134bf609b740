/* A target's theme and path, from the stacks that it stands for. */
#include <stdlib.h>

#include "base/map.h"
#include "explain/symbols.h"
#include "explain/targets.h"

/* One stack through the target. Those of the base count negatively. */
struct visit {
    uint64_t callers; /* a hash of their names, which is the same across builds */
    double value;
    const struct stack *stack; /* NULL for the base */
    size_t at;
};

struct tour {
    struct arena scratch;
    struct visit *visits;
    size_t count;
    double themes[THEME_COUNT];
    double self;
};

/* What is worked out about a frame when a stack first needs it. */
struct known_frame {
    bool is_known;
    uint64_t name;
    enum theme theme;
};

struct frame_cache {
    struct arena *scratch;
    const struct profile *profile;
    struct known_frame *frames;
};

static const struct known_frame *look_up(struct frame_cache *cache, uint32_t index)
{
    const struct frame *frame = &cache->profile->frames[index];

    if (!cache->frames[index].is_known)
        cache->frames[index] = (struct known_frame){
            .is_known = true,
            .name = hash_text(symbol_stable(cache->scratch, frame->function)),
            .theme = theme_of(cache->scratch, frame),
        };
    return &cache->frames[index];
}

/* Direct recursion counts once, so that its depth does not multiply the paths. */
static uint64_t hash_callers(struct frame_cache *cache, const struct stack *stack, size_t at)
{
    uint64_t previous = look_up(cache, stack->frames[at])->name;
    uint64_t hash = 0;

    while (++at < stack->depth) {
        uint64_t name = look_up(cache, stack->frames[at])->name;

        if (name != previous)
            hash = (hash << 5 | hash >> 59) * 0x9E3779B97F4A7C15U + name;
        previous = name;
    }
    return hash;
}

/* What the line asked for says more than how it was done: malloc's locking is allocation. */
static enum theme theme_of_stack(struct frame_cache *cache, const struct stack *stack, size_t at)
{
    for (size_t below = at; below-- > 0;)
        if (look_up(cache, stack->frames[below])->theme != THEME_NONE)
            return look_up(cache, stack->frames[below])->theme;
    return look_up(cache, stack->frames[at])->theme;
}

static void visit_side(struct tour *tour, const struct ranked_side *side, uint32_t frame,
                       bool passing, bool is_head)
{
    const struct profile *profile = side->ledger.profile;
    struct frame_cache cache = { &tour->scratch, profile,
                                 ARENA_ARRAY(&tour->scratch, struct known_frame,
                                             profile->frame_count) };

    for (size_t i = 0; i < profile->stack_count; i++) {
        const struct stack *stack = &profile->stacks[i];
        double value = stack->value * (is_head ? side->scale : -side->scale);
        size_t at = side->ledger.blamed[i];

        while (passing && at + 1 < stack->depth && stack->frames[at] != frame)
            at++;
        if (stack->frames[at] != frame)
            continue;
        tour->themes[theme_of_stack(&cache, stack, at)] += value;
        tour->self += is_head && at == 0 ? value : 0;
        *ARENA_PUSH(&tour->scratch, tour->visits, tour->count) =
            (struct visit){ hash_callers(&cache, stack, at), value, is_head ? stack : NULL, at };
    }
}

/* By callers, then the head's before the base's, then the heaviest first. */
static int compare_visits(const void *a, const void *b)
{
    const struct visit *left = a;
    const struct visit *right = b;

    if (left->callers != right->callers)
        return left->callers < right->callers ? -1 : 1;
    if (!left->stack || !right->stack)
        return !left->stack - !right->stack;
    if (left->value != right->value)
        return left->value > right->value ? -1 : 1;
    return left->stack < right->stack ? -1 : 1;
}

static void choose_path(struct arena *arena, struct tour *tour, const struct ledger *head,
                        struct target *target)
{
    const struct visit *best = NULL;
    double most = 0;

    if (tour->count)
        qsort(tour->visits, tour->count, sizeof *tour->visits, compare_visits);
    for (size_t i = 0; i < tour->count;) {
        const struct visit *first = &tour->visits[i];
        double sum = 0;

        for (; i < tour->count && tour->visits[i].callers == first->callers; i++)
            sum += tour->visits[i].value;
        target->path_count += first->stack != NULL;
        if (first->stack && (!best || sum > most)) {
            best = first;
            most = sum;
        }
    }
    if (!best)
        return;

    size_t blamed = head->blamed[best->stack - head->profile->stacks];

    target->path_depth = best->stack->depth;
    target->path_index = target->path_depth - 1 - best->at;
    target->path = ARENA_ARRAY(arena, struct path_step, target->path_depth);
    target->spent_index = best->at ? target->path_index + 1 : 0;
    for (size_t i = target->path_depth; i-- > 0;) {
        uint32_t index = best->stack->frames[target->path_depth - 1 - i];
        const struct frame *frame = &head->profile->frames[index];

        target->path[i] = (struct path_step){ frame, head->origins[index] == ORIGIN_OWN &&
                                                         i + blamed < target->path_depth };
        if (i > target->path_index && target->theme != THEME_NONE &&
            theme_of(&tour->scratch, frame) == target->theme)
            target->spent_index = i;
    }
}

static enum theme choose_theme(const struct tour *tour, const struct profile *profile)
{
    const char *kind = profile->kind;
    enum theme best = THEME_NONE;

    if (text_equal(kind, "allocs") || text_equal(profile->unit, "bytes"))
        return THEME_ALLOCATION;
    if (text_equal(kind, "block") || text_equal(kind, "mutex"))
        return THEME_LOCKING;
    for (enum theme theme = THEME_NONE; theme < THEME_COUNT; theme++)
        if (tour->themes[theme] > tour->themes[best])
            best = theme;
    return best;
}

void target_describe(struct arena *arena, const struct ranking *ranking,
                     const struct selection *selection, struct target *target)
{
    const struct ledger *head = &ranking->head.ledger;
    struct tour tour = { 0 };

    visit_side(&tour, &ranking->head, selection->head_frame, selection->passing, true);
    if (selection->base_frame != NO_FRAME)
        visit_side(&tour, &ranking->base, selection->base_frame, false, false);
    target->frame = &head->profile->frames[selection->head_frame];
    target->is_own = head->origins[selection->head_frame] == ORIGIN_OWN;
    target->self = tour.self;
    target->theme = choose_theme(&tour, head->profile);
    choose_path(arena, &tour, head, target);
    arena_release(&tour.scratch);
}
