#include "cli/judging/baseline.h"

#include "ci/forge.h"
#include "ci/git.h"
#include "cli/console.h"
#include "store/decisions.h"

enum {
    BRANCH_COMMITS = 250,
    COPY_QUESTIONS = 5, /* accepted commits, newest first, whose copies git is asked for */
    FORGE_QUESTIONS = 3 /* commits to ask the forge about, when their messages name no request */
};

static void add_unseen(struct arena *arena, struct commits *lineage, struct map *seen,
                       const struct commit *commit)
{
    if (commit->sha && !map_get(seen, commit->sha, NULL)) {
        map_put(arena, seen, commit->sha, 0);
        *ARENA_PUSH(arena, lineage->items, lineage->count) = *commit;
    }
}

/* The head's own commits, then the base's ancestors, then what the baseline found by time. */
static struct commits whole_lineage(struct arena *arena, const struct commits *own,
                                    const struct commits *ancestors, const struct rows *baseline)
{
    struct commits lineage = { 0 };
    struct map seen = { 0 };
    struct map of_base = { 0 };

    for (size_t i = 0; i < ancestors->count; i++)
        map_put(arena, &of_base, ancestors->items[i].sha, 0);
    for (size_t i = 0; i < own->count; i++)
        if (!map_get(&of_base, own->items[i].sha, NULL))
            add_unseen(arena, &lineage, &seen, &own->items[i]);
    for (size_t i = 0; i < ancestors->count; i++)
        add_unseen(arena, &lineage, &seen, &ancestors->items[i]);
    for (size_t i = baseline->count; i-- > 0;)
        add_unseen(arena, &lineage, &seen, &(struct commit){ .sha = baseline->items[i].run->sha });
    return lineage;
}

/* A rebase, or a squash with an edited title, leaves only the forge knowing the pull request. */
static void ask_forge_for_requests(const struct environment *environment, struct commit *commits,
                                   size_t count)
{
    struct error err = { 0 };

    for (size_t i = 0; i < count && i < FORGE_QUESTIONS && !err.message; i++)
        if (!commits[i].merged_pr &&
            !forge_merged_pr(environment, commits[i].sha, &commits[i].merged_pr, &err))
            console_warning("could not learn which pull request merged %.10s: %s", commits[i].sha,
                            err.message);
    error_clear(&err);
}

/* A squash of an accepted commit has its tree. */
static void add_trees(struct arena *arena, struct acceptances *all)
{
    for (size_t i = 0; i < all->count; i++) {
        struct acceptance *acceptance = &all->items[i];

        if (!acceptance->sha || acceptance->trees.count)
            continue;

        struct commits found = git_ancestors(arena, acceptance->sha, 1);

        if (found.count)
            strings_add(arena, &acceptance->trees, found.items[0].tree);
    }
}

static bool is_placed(const struct placed_acceptances *placed, const struct acceptance *acceptance)
{
    for (size_t i = 0; i < placed->count; i++)
        if (placed->items[i].acceptance == acceptance)
            return true;
    return false;
}

/* Where the base branch had moved on, a squash or rebase has another tree. Gives whether any did.
 */
static bool add_copies(struct arena *arena, const struct placed_acceptances *placed,
                       const char *tip, struct acceptances *all)
{
    const char *asked = NULL;
    const char *copy = NULL;
    size_t questions = 0;
    bool found = false;

    for (size_t i = all->count; tip && i-- > 0;) {
        struct acceptance *acceptance = &all->items[i];

        if (!acceptance->sha || is_placed(placed, acceptance))
            continue;
        if (!text_equal(acceptance->sha, asked)) {
            if (questions++ == COPY_QUESTIONS)
                break;
            asked = acceptance->sha;
            copy = git_copy_of(arena, asked, tip);
        }
        if (copy)
            strings_add(arena, &acceptance->commits, copy);
        found |= copy != NULL;
    }
    return found;
}

bool baseline_read_acceptances(struct context *context, const struct provenance *head,
                               const struct base_commit *base, const struct rows *baseline,
                               struct placed_acceptances *out, struct error *err)
{
    struct arena *arena = context->arena;
    const struct environment *environment = context->environment;
    struct acceptances all = { 0 };
    struct ancestry own = { 0 };

    *out = (struct placed_acceptances){ 0 };
    if (!store_read_acceptances(context->store, arena, environment->run.repo, &all, err))
        return false;
    if (all.count == 0)
        return true;
    if (head->sha && !ancestry_find(context, head->sha, BRANCH_COMMITS, &own, err))
        return false;

    struct commits lineage = whole_lineage(arena, &own.commits, &base->ancestry.commits, baseline);

    add_trees(arena, &all);
    *out = acceptances_place(arena, &all, head, base->sha, &lineage);
    if (add_copies(arena, out, head->sha, &all))
        *out = acceptances_place(arena, &all, head, base->sha, &lineage);
    if (out->count < all.count && lineage.count && forge_is_available(environment)) {
        size_t first_merged = 0;

        if (head->pr && base->sha)
            map_get(&out->distances, base->sha, &first_merged);
        ask_forge_for_requests(environment, lineage.items + first_merged,
                               lineage.count - first_merged);
        *out = acceptances_place(arena, &all, head, base->sha, &lineage);
    }
    return true;
}
