#include "cli/judging/base_commit.h"

#include <string.h>

#include "ci/forge.h"
#include "ci/git.h"
#include "cli/console.h"
#include "cli/lineage.h"
#include "store/reading.h"

/* Enough for a hundred nightly runs of a busy project. */
enum { BASELINE_COMMITS = 5000, SHORTEST_SHA = 7 };

static bool start_at(struct context *context, const char *sha, struct base_commit *base,
                     struct error *err)
{
    base->sha = sha;
    return ancestry_find(context, sha, BASELINE_COMMITS, &base->ancestry, err);
}

static bool start_at_first_parent(struct context *context, const char *sha,
                                  struct base_commit *base, struct error *err)
{
    struct ancestry own;

    if (!ancestry_find(context, sha, 1, &own, err))
        return false;

    const struct strings *parents = &own.commits.items[0].parents;

    base->ancestry.is_complete = own.is_complete;
    return parents->count == 0 || start_at(context, parents->items[0], base, err);
}

/* With no merge base to be had, the nearest ancestor that the base branch measured stands in. */
static bool start_below(struct context *context, const char *sha, struct base_commit *base,
                        struct error *err)
{
    struct ancestry *ancestry = &base->ancestry;

    if (!ancestry_find(context, sha, BASELINE_COMMITS, ancestry, err))
        return false;
    ancestry->commits =
        (struct commits){ ancestry->commits.items + 1, ancestry->commits.count - 1 };
    ancestry->shas = (struct strings){ ancestry->shas.items + 1, ancestry->shas.count - 1 };
    base->is_guess = true;
    return true;
}

/* `tip` is the commit of `ref` where this clone has it. */
static const char *merge_base(struct context *context, const char *ref, const char *tip,
                              const char *sha)
{
    const char *found = tip ? git_merge_base(context->arena, tip, sha) : NULL;
    struct error err = { 0 };

    if (!found && ref && forge_is_available(context->environment) &&
        !forge_merge_base(context->arena, context->environment, ref, sha, &found, &err)) {
        console_warning("could not learn the merge base with %s: %s", ref, err.message);
        error_clear(&err);
        return NULL;
    }
    return found;
}

static bool start_at_fork_point(struct context *context, const struct provenance *head,
                                const char *fork_point, struct base_commit *base, struct error *err)
{
    if (!fork_point)
        return start_below(context, head->sha, base, err);
    if (text_equal(fork_point, head->sha) && !head->dirty)
        return start_at_first_parent(context, head->sha, base, err);
    return start_at(context, fork_point, base, err);
}

static bool looks_like_sha(const char *text)
{
    return strlen(text) >= SHORTEST_SHA && text[strspn(text, "0123456789abcdef")] == '\0';
}

/* Gives NULL when nothing is stored under that SHA or prefix. */
static bool find_stored_commit(struct context *context, const char *prefix, const char **sha,
                               struct error *err)
{
    struct rows rows = { 0 };

    *sha = NULL;
    if (!store_read_commit(context->store, context->arena, context->environment->run.repo, prefix,
                           &rows, err))
        return false;
    for (size_t i = 0; i < rows.count && !*sha; i++)
        if (text_starts_with(rows.items[i].run->sha, prefix))
            *sha = rows.items[i].run->sha;
    return true;
}

static bool start_at_named(struct context *context, const struct provenance *head,
                           const char *named, struct base_commit *base, struct error *err)
{
    struct arena *arena = context->arena;
    const char *branch_tip = lineage_branch_tip(arena, named);
    const char *tip = branch_tip ? branch_tip : git_resolve(arena, named);

    if (!tip && !find_stored_commit(context, named, &tip, err))
        return false;
    if (!tip && looks_like_sha(named))
        tip = named;
    if (!tip && head->sha && git_resolve(arena, head->sha) && !git_is_shallow())
        return error_set(err, ERROR_USAGE, "the base \"%s\" is no branch, tag or commit", named);
    if (!tip || branch_tip)
        base->branch = text_or(text_after(named, "origin/"), named);
    if (!head->sha)
        return !tip || start_at(context, tip, base, err);

    const char *fork_point = merge_base(context, tip ? tip : base->branch, tip, head->sha);

    if (text_equal(fork_point, head->sha) && !head->dirty)
        strings_note(arena, &base->notes, "%s has the commit under test, so the base is its parent",
                     named);
    else if (!branch_tip && tip && fork_point && !text_equal(fork_point, tip))
        strings_note(
            arena, &base->notes,
            "%s is not an ancestor of the commit under test, so the base is their merge base",
            named);
    return start_at_fork_point(context, head, fork_point || branch_tip ? fork_point : tip, base,
                               err);
}

static bool is_on_base_branch(const struct provenance *head, const char *branch)
{
    if (head->pr || text_starts_with(head->event, "pull_request"))
        return false;
    return text_equal(head->event, "release") || (branch && text_equal(head->branch, branch));
}

bool base_commit_find(struct context *context, const struct provenance *head, const char *branch,
                      const char *named, struct base_commit *out, struct error *err)
{
    const struct environment *environment = context->environment;
    bool is_current = text_equal(environment->run.sha, head->sha);

    *out = (struct base_commit){ .branch = branch };
    if (named)
        return start_at_named(context, head, named, out, err);
    if (!head->sha)
        return true;
    if (head->dirty)
        return start_at(context, head->sha, out, err);
    if (is_current && environment->base_sha)
        return start_at(context, environment->base_sha, out, err);
    /* A run with a head_sha measured a test merge, whose first parent is the real base. */
    if (is_on_base_branch(head, branch) || head->head_sha || text_equal(head->event, "merge_group"))
        return start_at_first_parent(context, head->sha, out, err);

    const char *tip = branch ? lineage_branch_tip(context->arena, branch) : NULL;

    /* A fork's own "main", checked out under that name, is not the base branch. */
    if (head->pr && text_equal(tip, head->sha))
        tip = git_branch_tip(context->arena, branch);
    /* Nor need "origin" be the project rather than the fork. */
    if (environment->from_fork && forge_is_available(environment))
        tip = NULL;
    return start_at_fork_point(context, head, merge_base(context, branch, tip, head->sha), out,
                               err);
}
