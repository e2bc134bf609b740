#include "explain/ledger.h"

#include "explain/libraries.h"

static size_t place_to_blame(const struct ledger *ledger, const struct stack *stack)
{
    size_t blamed = stack->depth;

    for (size_t at = stack->depth; at-- > 0;) {
        enum origin origin = ledger->origins[stack->frames[at]];

        if (origin == ORIGIN_OWN)
            blamed = at;
        else if (origin == ORIGIN_SEALED && blamed < stack->depth)
            break;
    }
    if (blamed < stack->depth)
        return blamed;
    for (size_t at = stack->depth; at-- > 0;)
        if (is_runtime_worker(ledger->profile->frames[stack->frames[at]].function))
            return at;
    return 0;
}

/* Waiting that nothing in the project could shorten: a runtime with no work, or Go's harness. */
static bool is_idle(const struct profile *profile, const struct stack *stack, size_t blamed,
                    bool is_own)
{
    if (text_equal(profile->frames[stack->frames[0]].function, "(idle)"))
        return true;
    if (!text_equal(profile->kind, "block"))
        return false;
    for (size_t at = 0; at < (is_own ? blamed : stack->depth); at++)
        if (text_starts_with(profile->frames[stack->frames[at]].function, "testing."))
            return true;
    return false;
}

struct ledger ledger_of(struct arena *arena, const struct profile *profile,
                        const struct ownership *ownership)
{
    struct ledger ledger = {
        .profile = profile,
        .origins = origins_of(arena, profile, ownership),
        .accounts = ARENA_ARRAY(arena, struct account, profile->frame_count),
        .blamed = ARENA_ARRAY(arena, size_t, profile->stack_count),
    };

    for (size_t i = 0; i < profile->stack_count; i++) {
        const struct stack *stack = &profile->stacks[i];
        size_t at = place_to_blame(&ledger, stack);
        struct account *account = &ledger.accounts[stack->frames[at]];

        ledger.blamed[i] = at;
        if (is_idle(profile, stack, at, ledger.origins[stack->frames[at]] == ORIGIN_OWN))
            continue;
        if (account->value == 0 || stack->value > profile->stacks[account->heaviest].value)
            account->heaviest = i;
        account->value += stack->value;
        account->variance += stack->variance;
        account->self += at == 0 ? stack->value : 0;
    }
    return ledger;
}
