#include "explain/attribution.h"

#include "explain/libraries.h"
#include "explain/symbols.h"

static size_t place_to_charge(const struct profile *profile, const enum origin *origins,
                              const struct stack *stack)
{
    size_t charged = stack->depth;

    for (size_t at = stack->depth; at-- > 0;) {
        enum origin origin = origins[stack->frames[at]];

        if (origin == ORIGIN_OWN)
            charged = at;
        else if (origin == ORIGIN_SEALED && charged < stack->depth)
            break;
    }
    if (charged < stack->depth)
        return charged;
    for (size_t at = stack->depth; at-- > 0;)
        if (is_runtime_worker(profile->frames[stack->frames[at]].function))
            return at;
    return 0;
}

/* A runtime with no work, or Go's harness waiting for the benchmark. */
static bool is_idle(const struct profile *profile, const struct stack *stack, size_t charged,
                    bool is_own)
{
    if (text_equal(profile->frames[stack->frames[0]].function, "(idle)"))
        return true;
    if (!text_equal(profile->kind, "block"))
        return false;
    for (size_t at = 0; at < (is_own ? charged : stack->depth); at++)
        if (text_starts_with(profile->frames[stack->frames[at]].function, "testing."))
            return true;
    return false;
}

/* A native stack is whole if it reaches where threads start. Others say where they were cut. */
static bool is_cut(const struct profile *profile, const struct stack *stack)
{
    bool may_be_cut =
        text_equal(profile->format, "perf") || text_equal(profile->format, "cachegrind");

    for (size_t at = 0; at < stack->depth; at++) {
        const char *function = profile->frames[stack->frames[at]].function;

        if (is_entry_point(function) || is_runtime_worker(function))
            return false;
        /* The root of a folded stack may be the name of the process. */
        may_be_cut |= at + 2 >= stack->depth && symbol_is_unresolved(function);
    }
    return may_be_cut;
}

struct attribution attribution_of(struct arena *arena, const struct profile *profile,
                                  const struct ownership *ownership)
{
    struct attribution attribution = {
        .origins = origins_of(arena, profile, ownership),
        .charged = ARENA_ARRAY(arena, size_t, profile->stack_count),
        .charges = ARENA_ARRAY(arena, enum charge, profile->stack_count),
    };
    bool has_own_code = false;

    for (size_t i = 0; i < profile->frame_count; i++)
        has_own_code |= attribution.origins[i] == ORIGIN_OWN;
    for (size_t i = 0; i < profile->stack_count; i++) {
        const struct stack *stack = &profile->stacks[i];
        size_t at = place_to_charge(profile, attribution.origins, stack);
        bool is_own = attribution.origins[stack->frames[at]] == ORIGIN_OWN;

        attribution.charged[i] = at;
        if (is_idle(profile, stack, at, is_own))
            attribution.charges[i] = CHARGE_IDLE;
        else if (!is_own && has_own_code && is_cut(profile, stack))
            attribution.charges[i] = CHARGE_CUT;
    }
    return attribution;
}
