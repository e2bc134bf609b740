/* pprof, folded stacks, perf script and speedscope. */
#include <math.h>

#include "explain/profile.h"
#include "tests/fuzz/fuzz.h"

static void check_stack(const struct profile *profile, const struct stack *stack)
{
    assert(stack->depth >= 1 && stack->depth <= STACK_DEPTH_LIMIT && isfinite(stack->value));
    for (size_t i = 0; i < stack->depth; i++)
        assert(stack->frames[i] < profile->frame_count &&
               profile->frames[stack->frames[i]].function);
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
    } else {
        assert(err.kind == ERROR_INPUT && err.message);
    }
    error_clear(&err);
    arena_release(&arena);
    return 0;
}
