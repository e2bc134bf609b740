#include "cli/console.h"
#include "cli/context.h"

/* A fault in the file is for whoever needs the rest of it to report. */
static const char *configured_base_branch(struct context *context)
{
    struct error ignored = { 0 };
    struct policy policy;
    bool is_read = context_policy(context, &policy, &ignored);

    error_clear(&ignored);
    return is_read ? policy.base_branch : NULL;
}

bool context_environment(struct context *context, struct environment **out, struct error *err)
{
    if (!context->environment) {
        struct environment *environment = ARENA_NEW(context->arena, struct environment);

        if (!environment_detect(context->arena, &context->shared.overrides, environment, err))
            return false;
        if (environment->may_be_branch_build)
            environment_settle_branch_build(environment, configured_base_branch(context));
        console_notes(&environment->notes);
        environment->notes = (struct strings){ 0 };
        context->environment = environment;
    }
    *out = context->environment;
    return true;
}
