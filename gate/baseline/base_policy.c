#include "gate/baseline/base_policy.h"

#include <string.h>

#include "base/file.h"

/* Where the policy would be looked for, in order, as paths from the repository's top folder. */
static struct strings places_of_policy(struct arena *arena, const struct policy_file *own)
{
    const char *path = own->path;
    struct strings places = { 0 };

    if (own->is_named && path)
        strings_add(arena, &places, path);
    if (own->is_named)
        return places;
    for (const char *folder = path_folder(arena, text_or(path, CONFIG_FILE_NAME));
         !text_equal(folder, "."); folder = path_folder(arena, folder))
        strings_add(arena, &places, path_join(arena, folder, CONFIG_FILE_NAME));
    strings_add(arena, &places, CONFIG_FILE_NAME);
    return places;
}

/* False when neither git nor the forge can tell. With no file there, `found->text` is NULL. */
static bool read_at(const struct sources *sources, const char *ref, const char *local_commit,
                    const struct strings *places, struct config *found)
{
    struct error err = { 0 };

    *found = (struct config){ 0 };
    if (!local_commit && (!ref || !sources->forge))
        return false;
    for (size_t i = 0; i < places->count && !found->text; i++) {
        found->path = places->items[i];
        if (local_commit) {
            found->text = sources->git->file_at(sources->arena, local_commit, found->path);
        } else if (!sources->forge->file_at(sources->data, ref, found->path, &found->text, &err)) {
            sources->warn("could not read the base's policy: %s", err.message);
            error_clear(&err);
            return false;
        }
    }
    return true;
}

static bool read_at_base(const struct sources *sources, const struct base_commit *base,
                         const struct strings *places, struct config *found)
{
    return base->sha && read_at(sources, base->sha,
                                sources->git->resolve(sources->arena, base->sha), places, found);
}

/*
 * The forge comes first, because "origin" may be the fork. A branch's tip comes before the base
 * commit, so that forking from an old commit does not choose an old policy.
 */
static bool read_on_branch(const struct sources *sources, const struct base_commit *base,
                           const struct strings *places, struct config *found)
{
    struct arena *arena = sources->arena;
    const char *remote =
        arena_printf(arena, "refs/remotes/origin/%s", text_or(base->branch, "HEAD"));

    return read_at(sources, base->branch, NULL, places, found) ||
           read_at(sources, NULL, sources->git->resolve(arena, remote), places, found) ||
           read_at_base(sources, base, places, found);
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

static void note_change(const struct sources *sources, const struct strings *places,
                        struct base_commit *base, const struct config *own, bool is_fork)
{
    struct config before;
    struct error err = { 0 };

    if (!read_at_base(sources, base, places, &before))
        return;
    if (!parse_found(sources->arena, &before, &err) || !text_equal(before.text, own->text))
        strings_note(sources->arena, &base->notes, "this pull request changes the policy in %s%s",
                     path_base_name(places->items[0]),
                     is_fork ? "" : ", and is judged by the changed one");
    error_clear(&err);
}

bool base_policy_apply(const struct sources *sources, const struct provenance *head,
                       const struct policy_file *own, struct base_commit *base,
                       struct policy *policy, struct error *err)
{
    struct arena *arena = sources->arena;
    const struct invocation *here = &sources->here;
    bool is_proposal = head->pr || here->from_fork ||
                       (head->branch && base->branch && !text_equal(head->branch, base->branch));

    /* A job that is handed another run's results has the base branch checked out. */
    if (!is_proposal ||
        (here->untrusted_input && !text_equal(sources->git->resolve(arena, "HEAD"), here->run.sha)))
        return true;

    struct strings places = places_of_policy(arena, own);
    struct config *trusted = ARENA_NEW(arena, struct config);

    if (places.count == 0)
        return true;
    note_change(sources, &places, base, policy->config, here->from_fork);
    if (!here->from_fork)
        return true;
    strings_note(arena, &base->notes,
                 "a fork's pull request is judged by the base branch's policy%s",
                 read_on_branch(sources, base, &places, trusted)
                     ? ""
                     : "; that could not be read, so the defaults apply");
    return parse_found(arena, trusted, err) && policy_read(arena, trusted, policy, err);
}
