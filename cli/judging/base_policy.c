#include "cli/judging/base_policy.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "ci/forge.h"
#include "ci/git.h"
#include "cli/console.h"

/* NULL for a path outside the repository. */
static const char *path_from_top(struct arena *arena, const char *top, const char *path)
{
    char *folder = realpath(path_folder(arena, path), NULL);

    arena_defer(arena, free, folder);
    if (!folder || !top)
        return NULL;
    return text_after(path_join(arena, folder, path_base_name(path)), path_join(arena, top, ""));
}

/* Where the policy would be looked for, in order, as paths from the repository's top folder. */
static struct strings places_of_policy(struct context *context)
{
    struct arena *arena = context->arena;
    const char *named = context->shared.config;
    const char *top = git_top_folder(arena);
    const char *path = path_from_top(arena, top, text_or(named, CONFIG_FILE_NAME));
    struct strings places = { 0 };

    if (named && path)
        strings_add(arena, &places, path);
    if (named)
        return places;
    for (const char *folder = path_folder(arena, text_or(path, CONFIG_FILE_NAME));
         !text_equal(folder, "."); folder = path_folder(arena, folder))
        strings_add(arena, &places, path_join(arena, folder, CONFIG_FILE_NAME));
    strings_add(arena, &places, CONFIG_FILE_NAME);
    return places;
}

/* False when neither git nor the forge can tell. With no file there, `found->text` is NULL. */
static bool read_at(struct context *context, const char *ref, const char *local_commit,
                    const struct strings *places, struct config *found)
{
    const struct environment *environment = context->environment;
    struct error err = { 0 };

    *found = (struct config){ 0 };
    if (!local_commit && (!ref || !forge_is_available(environment)))
        return false;
    for (size_t i = 0; i < places->count && !found->text; i++) {
        found->path = places->items[i];
        if (local_commit) {
            found->text = git_file_at(context->arena, local_commit, found->path);
        } else if (!forge_file_at(context->arena, environment, ref, found->path, &found->text,
                                  &err)) {
            console_warning("could not read the base's policy: %s", err.message);
            error_clear(&err);
            return false;
        }
    }
    return true;
}

static bool read_at_base(struct context *context, const struct base_commit *base,
                         const struct strings *places, struct config *found)
{
    return base->sha &&
           read_at(context, base->sha, git_resolve(context->arena, base->sha), places, found);
}

/*
 * The forge comes first, because "origin" may be the fork. A branch's tip comes before the base
 * commit, so that forking from an old commit does not choose an old policy.
 */
static bool read_on_branch(struct context *context, const struct base_commit *base,
                           const struct strings *places, struct config *found)
{
    struct arena *arena = context->arena;
    const char *remote =
        arena_printf(arena, "refs/remotes/origin/%s", text_or(base->branch, "HEAD"));

    return read_at(context, base->branch, NULL, places, found) ||
           read_at(context, NULL, git_resolve(arena, remote), places, found) ||
           read_at_base(context, base, places, found);
}

static bool parse_found(struct arena *arena, struct config *found, struct error *err)
{
    if (!found->text) {
        found->path = NULL;
        return true;
    }
    return config_parse(arena, arena_printf(arena, "%s (of the base branch)", found->path),
                        found->text, strlen(found->text), found, err);
}

static void note_change(struct context *context, const struct strings *places,
                        struct base_commit *base, const struct config *own, bool is_fork)
{
    struct config before;
    struct error err = { 0 };

    if (!read_at_base(context, base, places, &before))
        return;
    if (!parse_found(context->arena, &before, &err) || !text_equal(before.text, own->text))
        strings_note(context->arena, &base->notes, "this pull request changes the policy in %s%s",
                     path_base_name(places->items[0]),
                     is_fork ? "" : ", and is judged by the changed one");
    error_clear(&err);
}

bool base_policy_apply(struct context *context, const struct provenance *head,
                       struct base_commit *base, struct policy *policy, struct error *err)
{
    struct arena *arena = context->arena;
    const struct environment *environment = context->environment;
    bool is_proposal = head->pr || environment->from_fork ||
                       (head->branch && base->branch && !text_equal(head->branch, base->branch));

    /* A job that is handed another run's results has the base branch checked out. */
    if (!is_proposal || (environment->untrusted_input &&
                         !text_equal(git_resolve(arena, "HEAD"), environment->run.sha)))
        return true;

    struct strings places = places_of_policy(context);
    struct config *trusted = ARENA_NEW(arena, struct config);

    if (places.count == 0)
        return true;
    note_change(context, &places, base, policy->config, environment->from_fork);
    if (!environment->from_fork)
        return true;
    strings_note(arena, &base->notes,
                 "a fork's pull request is judged by the base branch's policy%s",
                 read_on_branch(context, base, &places, trusted)
                     ? ""
                     : "; that could not be read, so the defaults apply");
    return parse_found(arena, trusted, err) && policy_read(arena, trusted, policy, err);
}
