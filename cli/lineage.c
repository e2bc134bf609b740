#include "cli/lineage.h"

#include "ci/git.h"
#include "cli/console.h"
#include "cli/judging/ancestry.h"
#include "gate/runs.h"

enum { MOST_COMMITS = 20000, USUAL_COMMITS_PER_RUN = 2 };

const char *lineage_base_branch(const struct environment *environment, const struct policy *policy)
{
    bool has_target = environment->service && environment->run.pr && environment->base_branch;

    return has_target || !policy->base_branch ? environment->base_branch : policy->base_branch;
}

const char *lineage_branch_tip(struct arena *arena, const char *branch)
{
    const char *remote = git_branch_tip(arena, branch);
    const char *local = git_resolve(arena, arena_printf(arena, "refs/heads/%s", branch));

    if (!remote || !local || text_equal(remote, local))
        return remote;
    return text_equal(git_merge_base(arena, remote, local), remote) ? local : remote;
}

/* Most commits are measured, so a long history is walked only if its start has too few runs. */
static bool read_by_ancestry(struct context *context, struct history_query *query, const char *tip,
                             struct ancestry *ancestry, struct rows *out, struct error *err)
{
    size_t limits[] = { USUAL_COMMITS_PER_RUN * query->run_limit, MOST_COMMITS };

    for (size_t i = limits[0] < MOST_COMMITS ? 0 : 1; i < COUNT_OF(limits); i++) {
        if (!ancestry_find(context, tip, limits[i], ancestry, err))
            return false;
        *out = (struct rows){ 0 };
        query->lineage.ancestors = ancestry->shas;
        if (!ancestry->is_complete && !context->shared.overrides.sha)
            return true;
        if (!store_read_history(context->store, context->arena, query, out, err))
            return false;
        if (ancestry->shas.count < limits[i] ||
            runs_of(context->arena, out).count >= query->run_limit)
            return true;
    }
    return true;
}

static bool read_by_time(struct context *context, struct history_query *query, const char *branch,
                         struct rows *out, struct error *err)
{
    bool is_named = context->shared.overrides.branch != NULL;
    /* Outside git nothing says what the default branch is called. */
    const char *guesses[] = { text_or(branch, "main"), "master", NULL };

    query->lineage.ancestors = (struct strings){ 0 };
    *out = (struct rows){ 0 };
    for (size_t i = 0; i < (is_named ? 1 : COUNT_OF(guesses)) && out->count == 0; i++) {
        query->lineage.branch = guesses[i];
        if (!store_read_history(context->store, context->arena, query, out, err))
            return false;
    }
    if (out->count)
        console_note("git cannot place all of these runs, so they are in order of time");
    return true;
}

bool lineage_read_history(struct context *context, struct history_query *query, struct rows *out,
                          struct error *err)
{
    const struct overrides *flags = &context->shared.overrides;
    struct environment *environment;
    struct policy policy;
    struct store *store;
    struct ancestry ancestry = { 0 };

    if (!context_policy(context, &policy, err) ||
        !context_environment(context, &environment, err) || !context_store(context, &store, err))
        return false;

    const char *branch = text_or(flags->branch, lineage_base_branch(environment, &policy));
    const char *tip = flags->sha ? environment->run.sha
                      : branch   ? lineage_branch_tip(context->arena, branch)
                                 : NULL;

    *out = (struct rows){ 0 };
    query->lineage = (struct lineage){ .repo = environment->run.repo, .branch = branch };
    if (tip && !read_by_ancestry(context, query, tip, &ancestry, out, err))
        return false;
    if (out->count == 0 && !flags->sha && !read_by_time(context, query, branch, out, err))
        return false;
    rows_sort_by_commit(context->arena, out, &ancestry.shas);
    return true;
}
