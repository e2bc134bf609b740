#include "gate/baseline/base_commit.h"

#include <string.h>

/* Enough for a hundred nightly runs of a busy project. */
enum { BASELINE_COMMITS = 5000, SHORTEST_SHA = 7 };

const char *base_branch_of(const struct invocation *here, const struct policy *policy)
{
    bool has_target = here->in_service && here->run.pr && here->base_branch;
    bool names_itself = here->run.pr && text_equal(policy->base_branch, here->run.branch);

    return has_target || names_itself || !policy->base_branch ? here->base_branch
                                                              : policy->base_branch;
}

const char *branch_tip_of(const struct sources *sources, const char *branch)
{
    struct arena *arena = sources->arena;
    const char *remote = sources->git->branch_tip(arena, branch);
    const char *local = sources->git->resolve(arena, arena_printf(arena, "refs/heads/%s", branch));

    if (!remote || !local || text_equal(remote, local))
        return remote;
    return text_equal(sources->git->merge_base(arena, remote, local), remote) ? local : remote;
}

static bool start_at(const struct sources *sources, const char *sha, struct base_commit *base,
                     struct error *err)
{
    base->sha = sha;
    return base->skips_ancestry ||
           ancestry_find(sources, sha, BASELINE_COMMITS, &base->ancestry, err);
}

static bool start_at_first_parent(const struct sources *sources, const char *sha,
                                  struct base_commit *base, struct error *err)
{
    struct ancestry own;

    if (!ancestry_find(sources, sha, 1, &own, err))
        return false;

    const struct strings *parents = &own.commits.items[0].parents;

    base->ancestry.is_complete = own.is_complete;
    return parents->count == 0 || start_at(sources, parents->items[0], base, err);
}

/* With no merge base to be had, the nearest ancestor that the base branch measured stands in. */
static bool start_below(const struct sources *sources, const char *sha, struct base_commit *base,
                        struct error *err)
{
    struct ancestry *ancestry = &base->ancestry;

    if (base->skips_ancestry)
        return true;
    if (!ancestry_find(sources, sha, BASELINE_COMMITS, ancestry, err))
        return false;
    ancestry->commits =
        (struct commits){ ancestry->commits.items + 1, ancestry->commits.count - 1 };
    ancestry->shas = (struct strings){ ancestry->shas.items + 1, ancestry->shas.count - 1 };
    base->is_guess = true;
    return true;
}

/* `tip` is the commit of `ref` where this clone has it. */
static const char *merge_base(const struct sources *sources, const char *ref, const char *tip,
                              const char *sha)
{
    const char *found = tip ? sources->git->merge_base(sources->arena, tip, sha) : NULL;
    struct error err = { 0 };

    if (!found && ref && sources->forge &&
        !sources->forge->merge_base(sources->data, ref, sha, &found, &err)) {
        sources->warn("could not learn the merge base with %s: %s", ref, err.message);
        error_clear(&err);
        return NULL;
    }
    return found;
}

static bool start_at_fork_point(const struct sources *sources, const struct provenance *head,
                                const char *fork_point, struct base_commit *base, struct error *err)
{
    if (!fork_point)
        return start_below(sources, head->sha, base, err);
    if (text_equal(fork_point, head->sha) && !head->dirty)
        return start_at_first_parent(sources, head->sha, base, err);
    return start_at(sources, fork_point, base, err);
}

static bool looks_like_sha(const char *text)
{
    return strlen(text) >= SHORTEST_SHA && text[strspn(text, "0123456789abcdef")] == '\0';
}

/* Gives NULL when nothing is stored under that SHA or prefix. */
static bool find_stored_commit(const struct sources *sources, const char *prefix, const char **sha,
                               struct error *err)
{
    struct rows rows = { 0 };

    *sha = NULL;
    if (sources->store && !sources->store->commit(sources->data, prefix, &rows, err))
        return false;
    for (size_t i = 0; i < rows.count && !*sha; i++)
        if (text_starts_with(rows.items[i].run->sha, prefix))
            *sha = rows.items[i].run->sha;
    return true;
}

static bool start_at_named(const struct sources *sources, const struct provenance *head,
                           const char *named, struct base_commit *base, struct error *err)
{
    struct arena *arena = sources->arena;
    const char *branch_tip = branch_tip_of(sources, named);
    const char *tip = branch_tip ? branch_tip : sources->git->resolve(arena, named);

    if (!tip && !find_stored_commit(sources, named, &tip, err))
        return false;
    if (!tip && looks_like_sha(named))
        tip = named;
    if (!tip && head->sha && sources->git->resolve(arena, head->sha) && !sources->git->is_shallow())
        return error_set(err, ERROR_USAGE, "the base \"%s\" is no branch, tag or commit", named);
    if (!tip || branch_tip)
        base->branch = text_or(text_after(named, "origin/"), named);
    if (!head->sha)
        return !tip || start_at(sources, tip, base, err);

    const char *fork_point = merge_base(sources, tip ? tip : base->branch, tip, head->sha);

    if (text_equal(fork_point, head->sha) && !head->dirty)
        strings_note(arena, &base->notes, "%s has the commit under test, so the base is its parent",
                     named);
    else if (!branch_tip && tip && fork_point && !text_equal(fork_point, tip))
        strings_note(
            arena, &base->notes,
            "%s is not an ancestor of the commit under test, so the base is their merge base",
            named);
    return start_at_fork_point(sources, head, fork_point || branch_tip ? fork_point : tip, base,
                               err);
}

bool run_is_on_base_branch(const struct provenance *head, const char *branch)
{
    if (head->pr || text_starts_with(head->event, "pull_request"))
        return false;
    return text_equal(head->event, "release") || (branch && text_equal(head->branch, branch));
}

static bool find(const struct sources *sources, const struct provenance *head, const char *branch,
                 const char *named, struct base_commit *out, struct error *err)
{
    const struct invocation *here = &sources->here;
    bool is_current = text_equal(here->run.sha, head->sha);

    if (named)
        return start_at_named(sources, head, named, out, err);
    if (!head->sha)
        return true;
    if (head->dirty)
        return start_at(sources, head->sha, out, err);
    if (is_current && here->base_sha)
        return start_at(sources, here->base_sha, out, err);
    /* A run with a head_sha measured a test merge, whose first parent is the real base. */
    if (run_is_on_base_branch(head, branch) || head->head_sha ||
        text_equal(head->event, "merge_group"))
        return start_at_first_parent(sources, head->sha, out, err);

    const char *tip = branch ? branch_tip_of(sources, branch) : NULL;

    /* A fork's own "main", checked out under that name, is not the base branch. */
    if (head->pr && text_equal(tip, head->sha))
        tip = sources->git->branch_tip(sources->arena, branch);
    /* Nor need "origin" be the project rather than the fork. */
    if (here->from_fork && sources->forge)
        tip = NULL;
    return start_at_fork_point(sources, head, merge_base(sources, branch, tip, head->sha), out,
                               err);
}

bool base_commit_find(const struct sources *sources, const struct provenance *head,
                      const char *branch, const char *named, struct base_commit *out,
                      struct error *err)
{
    *out = (struct base_commit){ .branch = branch };
    return find(sources, head, branch, named, out, err);
}

bool base_commit_name(const struct sources *sources, const struct provenance *head,
                      const char *branch, struct base_commit *out, struct error *err)
{
    *out = (struct base_commit){ .branch = branch, .skips_ancestry = true };
    return find(sources, head, branch, NULL, out, err);
}
