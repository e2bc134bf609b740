#include <stdlib.h>

#include "base/file.h"
#include "cli/context.h"

/* Outside a repository only the current folder counts: a file above it is not ours. */
static const char *find_config(struct arena *arena)
{
    const char *found = NULL;
    char *folder = realpath(".", NULL);

    arena_defer(arena, free, folder);
    if (path_exists(CONFIG_FILE_NAME))
        return CONFIG_FILE_NAME;
    for (; folder && !text_equal(folder, "/"); folder = path_folder(arena, folder)) {
        const char *path = path_join(arena, folder, CONFIG_FILE_NAME);

        if (!found && path_exists(path))
            found = path;
        if (path_exists(path_join(arena, folder, ".git")))
            return found;
    }
    return NULL;
}

bool context_config(struct context *context, const struct config **out, struct error *err)
{
    if (!context->config) {
        struct arena *arena = context->arena;
        struct config *config = ARENA_NEW(arena, struct config);
        const char *path = context->shared.config ? context->shared.config : find_config(arena);
        struct bytes text;

        if (path && !(file_read(arena, path, &text, err) &&
                      config_parse(arena, path, text.data, text.size, config, err)))
            return false;
        context->config = config;
    }
    *out = context->config;
    return true;
}

bool context_policy(struct context *context, struct policy *out, struct error *err)
{
    const struct config *config;

    return context_config(context, &config, err) && policy_read(context->arena, config, out, err);
}
