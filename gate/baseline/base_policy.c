#include "gate/baseline/base_policy.h"

#include <string.h>

#include "base/file.h"

/* benchgate.ini as one commit has it. */
struct copy {
    bool is_known; /* git or the forge could tell */
    const char *place;
    const char *text; /* NULL when there is no file */
};

struct search {
    const struct sources *sources;
    const struct policy_file *own;
    struct strings places; /* from the repository's top folder, in the order that they are tried */
    struct strings *notes;
};

bool run_is_proposed(const struct invocation *here, const struct provenance *head,
                     const char *base_branch)
{
    return head->pr || here->from_fork || text_starts_with(head->event, "pull_request") ||
           (here->in_service && head->branch && base_branch &&
            !text_equal(head->event, "release") && !text_equal(head->branch, base_branch));
}

static struct strings places_of(struct arena *arena, const struct policy_file *own)
{
    struct strings places = { 0 };

    if (own->is_named && own->path)
        strings_add(arena, &places, own->path);
    if (own->is_named)
        return places;
    for (const char *folder = path_folder(arena, text_or(own->path, CONFIG_FILE_NAME));
         !text_equal(folder, "."); folder = path_folder(arena, folder))
        strings_add(arena, &places, path_join(arena, folder, CONFIG_FILE_NAME));
    strings_add(arena, &places, CONFIG_FILE_NAME);
    return places;
}

static struct copy copy_in_clone(const struct search *search, const char *revision)
{
    const struct sources *sources = search->sources;
    const char *sha = revision ? sources->git->resolve(sources->arena, revision) : NULL;
    struct copy copy = { .is_known = sha != NULL };

    for (size_t i = 0; sha && i < search->places.count && !copy.text; i++) {
        copy.place = search->places.items[i];
        copy.text = sources->git->file_at(sources->arena, sha, copy.place);
    }
    return copy;
}

static struct copy copy_on_forge(const struct search *search, const char *ref)
{
    const struct sources *sources = search->sources;
    struct copy copy = { .is_known = ref && sources->forge };
    struct error err = { 0 };

    for (size_t i = 0; copy.is_known && i < search->places.count && !copy.text; i++) {
        copy.place = search->places.items[i];
        copy.is_known = sources->forge->file_at(sources->data, ref, copy.place, &copy.text, &err);
    }
    if (err.message)
        sources->warn("could not read the policy of %s: %s", ref, err.message);
    error_clear(&err);
    return copy;
}

static struct copy copy_at(const struct search *search, const char *sha)
{
    struct copy copy = copy_in_clone(search, sha);

    return copy.is_known ? copy : copy_on_forge(search, sha);
}

/* For a fork the forge comes first, because "origin" may be the fork. */
static struct copy copy_on_branch(const struct search *search, const struct provenance *head,
                                  const char *branch)
{
    const struct sources *sources = search->sources;
    bool is_fork = sources->here.from_fork;
    struct copy copy = is_fork ? copy_on_forge(search, branch) : (struct copy){ 0 };
    const char *tip = is_fork || !branch ? NULL : sources->git->branch_tip(sources->arena, branch);

    if (!copy.is_known && !text_equal(tip, head->sha))
        copy = copy_in_clone(search, tip);
    if (!copy.is_known && is_fork)
        copy = copy_in_clone(search, arena_printf(sources->arena, "refs/remotes/origin/%s",
                                                  text_or(branch, "HEAD")));
    return copy.is_known || is_fork ? copy : copy_on_forge(search, branch);
}

/* The path keeps its folder, because naming rules find files from there. */
static bool parse(const struct search *search, const struct copy *copy, const char *whose,
                  struct policy *out, struct error *err)
{
    struct arena *arena = search->sources->arena;
    struct config *config = ARENA_NEW(arena, struct config);

    if (copy->text) {
        const char *path = text_equal(copy->place, search->own->path) && search->own->config->path
                               ? search->own->config->path
                               : path_join(arena, text_or(search->own->top, "."), copy->place);

        if (!config_parse(arena, arena_printf(arena, "%s (of %s)", path, whose), copy->text,
                          strlen(copy->text), config, err))
            return false;
    }
    return policy_read(arena, config, out, err);
}

/* A broken file on the base branch must not stop the pull request that mends it. */
static bool parse_base(const struct search *search, const struct copy *copy,
                       const struct policy *proposed, struct policy *out, struct error *err)
{
    if (parse(search, copy, "the base branch", out, err))
        return true;
    if (!proposed->config->text)
        return false;
    strings_note(search->sources->arena, search->notes,
                 "the defaults apply in place of the base branch's policy: %s", err->message);
    error_clear(err);
    return parse(search, &(struct copy){ 0 }, NULL, out, err);
}

static bool has_suite(const struct config *config, const char *name)
{
    for (size_t i = 0; i < config->count; i++)
        if (text_equal(config->sections[i].kind, "suite") &&
            text_equal(config->sections[i].name, name))
            return true;
    return false;
}

/* Naming and suites are those that made the baseline, which the branch's tip may have changed. */
static const struct config *config_in_force(struct arena *arena, const struct config *rules,
                                            const struct config *at_base, const struct config *own)
{
    struct config *config = ARENA_NEW(arena, struct config);

    config->path = text_or(rules->path, text_or(at_base->path, own->path));
    config->text = rules->text;
    for (size_t i = 0; i < at_base->count; i++)
        *ARENA_PUSH(arena, config->sections, config->count) = at_base->sections[i];
    for (size_t i = 0; i < own->count; i++)
        if (text_equal(own->sections[i].kind, "suite") &&
            !has_suite(at_base, own->sections[i].name))
            *ARENA_PUSH(arena, config->sections, config->count) = own->sections[i];
    return config;
}

/* A file that the job wrote, or that was never committed, is not the pull request's doing. */
static bool is_jobs_own(const struct search *search, const struct copy *on_branch,
                        bool is_checked_out)
{
    struct copy committed = copy_in_clone(search, "HEAD");

    if (!search->own->config->text || on_branch->text ||
        (search->sources->here.from_fork && (is_checked_out || !committed.is_known)))
        return false;
    return committed.is_known ? !committed.text : !on_branch->is_known;
}

static bool same_text(const struct policy *a, const struct policy *b)
{
    return text_equal(a->config->text, b->config->text);
}

static void note_policy(const struct search *search, bool is_known, bool is_changed)
{
    struct arena *arena = search->sources->arena;

    if (!is_known && is_changed)
        strings_note(
            arena, search->notes,
            "the base branch's policy could not be read, so the defaults apply, with this "
            "change's aliases and stricter rules; fetch the base branch, or give the job a "
            "token for the forge");
    else if (is_changed)
        strings_note(
            arena, search->notes,
            "this pull request changes the policy in %s; it is judged by the base branch's, "
            "with only its own aliases, new suites and stricter rules",
            path_base_name(search->places.items[0]));
}

bool base_policy_apply(const struct sources *sources, const struct provenance *head,
                       const struct policy_file *own, struct base_commit *base,
                       struct policy *policy, struct error *err)
{
    struct arena *arena = sources->arena;
    struct search search = { sources, own, places_of(arena, own), &base->notes };

    if (search.places.count == 0 || !run_is_proposed(&sources->here, head, base->branch))
        return true;

    /* A job that is handed another run's results has the base branch checked out. */
    const char *checkout = sources->git->resolve(arena, "HEAD");
    bool is_checked_out = !checkout || !head->sha || text_equal(checkout, head->sha) ||
                          text_equal(checkout, head->head_sha);
    /* The tip comes first, so that forking from an old commit does not choose old rules. */
    struct copy on_branch = copy_on_branch(&search, head, base->branch);
    struct copy at_base = copy_at(&search, base->sha);

    if (!on_branch.is_known)
        on_branch = at_base;
    if (is_jobs_own(&search, &on_branch, is_checked_out))
        return true;

    struct policy *proposed = arena_copy(arena, policy, 1, sizeof *policy);
    bool trusts_checkout = !on_branch.is_known && !is_checked_out && sources->here.untrusted_input;
    struct copy at_head = is_checked_out ? (struct copy){ 0 } : copy_at(&search, head->sha);
    struct policy before = *policy;

    if ((at_head.is_known && !parse(&search, &at_head, "the pull request", proposed, err)) ||
        (!trusts_checkout &&
         (!parse_base(&search, &on_branch, proposed, policy, err) ||
          !parse_base(&search, at_base.is_known ? &at_base : &on_branch, proposed, &before, err))))
        return false;

    bool is_changed = !same_text(proposed, &before) && !same_text(proposed, policy);

    note_policy(&search, on_branch.is_known || trusts_checkout, is_changed);
    /* Without the base's naming, the change's own is the best guess: a new name is not compared. */
    policy->config = config_in_force(
        arena, policy->config, on_branch.is_known ? before.config : own->config, proposed->config);
    policy->is_of_base = true;
    if (is_changed)
        policy_propose(arena, policy, proposed);
    return true;
}
