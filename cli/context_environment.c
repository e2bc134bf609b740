#include "cli/console.h"
#include "cli/context.h"

bool context_environment(struct context *context, struct environment **out, struct error *err)
{
    if (!context->environment) {
        struct environment *environment = ARENA_NEW(context->arena, struct environment);

        if (!environment_detect(context->arena, &context->shared.overrides, environment, err))
            return false;
        console_notes(&environment->notes);
        environment->notes = (struct strings){ 0 };
        context->environment = environment;
    }
    *out = context->environment;
    return true;
}
