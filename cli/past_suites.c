#include "cli/past_suites.h"

#include <stdlib.h>

#include "ci/git.h"
#include "cli/checking/sides.h"
#include "cli/console.h"
#include "cli/pairing.h"
#include "measure/fetch.h"
#include "measure/patterns.h"
#include "measure/secrets.h"

bool past_suites_open(struct context *context, const struct suite_options *given,
                      struct past_suites *out, struct error *err)
{
    struct ingest_options *ingest = ARENA_NEW(context->arena, struct ingest_options);
    struct environment *environment;

    *out = (struct past_suites){ .workshop = { .top = git_top_folder(context->arena),
                                               .ingest = ingest,
                                               .progress = &console_display } };
    if (!suite_options_check(given, err) || !context_environment(context, &environment, err) ||
        !secrets_check_job(environment, context->shared.db, err))
        return false;
    if (!out->workshop.top)
        return error_set(err, ERROR_USAGE, "there is no git repository here");
    return context_ingest_options(context, ingest, err);
}

/* From the repository's top. A file outside it speaks of the current folder. */
static const char *path_of_config(struct arena *arena, const char *top, const struct config *config)
{
    char *folder = config->path ? realpath(path_folder(arena, config->path), NULL) : NULL;
    const char *within =
        folder ? text_after(arena_printf(arena, "%s/", folder), arena_printf(arena, "%s/", top))
               : NULL;

    free(folder);
    return within ? arena_printf(arena, "%s%s", within, path_base_name(config->path))
                  : path_within(arena, sides_current_folder(arena), CONFIG_FILE_NAME);
}

static bool read_suites(struct context *context, const char *newest, struct past_suites *past,
                        struct error *err)
{
    struct arena *arena = context->arena;
    const struct config *config;

    if (!context_config(context, &config, err))
        return false;
    past->config_path = path_of_config(arena, past->workshop.top, config);
    if (!suite_configs_read(arena, config, path_within(arena, past->config_path, ".."),
                            &past->suites, err))
        return false;
    if (past->suites.count == 0)
        past->suites = suite_configs_at(arena, newest, past->config_path);
    return past->suites.count || suite_options_refuse_none(config, err);
}

bool past_suites_choose(struct context *context, const struct suite_options *given,
                        const char *newest, struct past_suites *past, struct error *err)
{
    struct arena *arena = context->arena;
    struct suite_configs *suites = &past->suites;

    if (given->recipe.run)
        *suites = suite_options_own_suite(arena, given);
    else if (!read_suites(context, newest, past, err) ||
             !suite_configs_select(arena, suites, &given->names, err))
        return false;
    for (size_t i = 0; i < suites->count; i++)
        if (!suite_options_apply(given, &suites->items[i], err))
            return false;
    return true;
}

bool past_commit_resolve(struct arena *arena, const char *top, const char *name, const char **sha,
                         struct error *err)
{
    struct error unfetched = { 0 };

    if (git_is_shallow()) {
        console_step("fetching the rest of this shallow clone's history");
        if (!fetch_deeper(arena, top, NULL, FETCH_LAST_STEP, &unfetched))
            console_warning("the history stays incomplete: %s", unfetched.message);
        error_clear(&unfetched);
    }
    *sha = text_or(git_resolve(arena, name), git_branch_tip(arena, name));
    if (*sha)
        return true;
    error_record(err, ERROR_USAGE, "this repository has no commit \"%s\"", name);
    return error_hint(err, "if it is a newer one, or a tag, run \"git fetch --tags\"");
}
