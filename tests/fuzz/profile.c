/* Every format of profile, and the ranking of what was read. */
#include <math.h>

#include "explain/leads.h"
#include "tests/fuzz/fuzz.h"

static void check_stack(const struct profile *profile, const struct stack *stack)
{
    assert(stack->depth >= 1 && stack->depth <= STACK_DEPTH_LIMIT && isfinite(stack->value));
    for (size_t i = 0; i < stack->depth; i++)
        assert(stack->frames[i] < profile->frame_count &&
               profile->frames[stack->frames[i]].function);
}

/* Alone, and against a base that is half of its stacks. */
static void rank(struct arena *arena, const struct profile *head)
{
    const struct workload workload = { .is_known_slower = true };
    const struct source_hints source = { 0 };
    struct profile half = *head;
    struct strings leads = { 0 };

    half.stack_count /= 2;
    for (int has_base = 0; has_base <= 1; has_base++) {
        struct ranking ranking =
            rank_profiles(arena, has_base ? &half : NULL, head, &workload, &source);

        leads_add_ranking(arena, &ranking, &leads);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = { 0 };
    struct profile profile = { 0 };
    struct error err = { 0 };
    const char *bytes = arena_strndup(&arena, (const char *)data, size);

    if (profile_parse(&arena, "input", bytes, size, NULL, NULL, &profile, &err)) {
        assert(isfinite(profile.total) && isfinite(profile.volume));
        for (size_t i = 0; i < profile.stack_count; i++)
            check_stack(&profile, &profile.stacks[i]);
        rank(&arena, &profile);
    } else {
        assert(err.kind == ERROR_INPUT && err.message);
    }
    error_clear(&err);
    arena_release(&arena);
    return 0;
}
