#include "cli/console.h"
#include "cli/context.h"
#include "store/open.h"

bool context_store(struct context *context, struct store **out, struct error *err)
{
    if (!context->store) {
        struct environment *environment;
        struct store *store;

        if (!context_environment(context, &environment, err))
            return false;

        struct store_options options = { .db = context->shared.db,
                                         .note = console_note,
                                         .in_ci = environment->in_ci };

        if (!store_open(context->arena, &options, &store, err))
            return false;
        console_note("using %s", store_description(store));
        context->store = store;
    }
    *out = context->store;
    return true;
}
