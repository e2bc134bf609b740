#include "cli/query_binding.h"

#include "ci/git.h"
#include "cli/console.h"
#include "cli/sources.h"
#include "store/selection.h"

/* As `history` guesses, since git may be absent, or be of another repository than --repo. */
static const char first_measured_branch[] =
    "SELECT guess FROM unnest(ARRAY[$2::text, 'main', 'master']) WITH ORDINALITY g (guess, place)"
    " WHERE guess IN (SELECT branch FROM benchgate.perf_runs WHERE repo = $1 AND in_baseline)"
    " ORDER BY place LIMIT 1";

static void resolve_commit(struct arena *arena, struct query_parameter *parameter)
{
    if (!parameter || text_is_empty(parameter->value))
        return;

    const char *sha = git_resolve(arena, parameter->value);

    /* A CI job's clone has most branches only as the remote's. */
    if (!sha)
        sha = git_branch_tip(arena, parameter->value);
    if (!sha || text_starts_with(sha, parameter->value))
        return;
    console_note("%s \"%s\" is commit %.7s", parameter->name, parameter->value, sha);
    parameter->value = sha;
}

bool query_bind(struct context *context, struct ready_query *query, struct error *err)
{
    static const char *const commits[] = { "base", "head", "sha" };
    struct environment *environment;
    struct strings values;

    if (!context_environment(context, &environment, err))
        return false;
    ready_query_parameter(query, "repo")->value = environment->run.repo;
    for (size_t i = 1; i < context->operands.count; i++)
        if (!ready_query_set(context->arena, query, context->operands.items[i], err))
            return false;
    for (size_t i = 0; i < COUNT_OF(commits); i++)
        resolve_commit(context->arena, ready_query_parameter(query, commits[i]));
    return ready_query_values(context->arena, query, &values, err);
}

bool query_choose_repo(struct context *context, struct ready_query *query, struct error *err)
{
    struct query_parameter *repo = ready_query_parameter(query, "repo");
    struct sql_result stored;

    if (!store_run_sql(context->store, context->arena, "SELECT benchgate.stored_repo($1)",
                       &(struct strings){ &repo->value, 1 }, &stored, err))
        return false;
    repo->value = stored.cells[0];
    return true;
}

bool query_follows_base_branch(const struct ready_query *query)
{
    const struct query_parameter *all = ready_query_parameter(query, "all");

    /* The pull requests that "all" asks for are on other branches. */
    return ready_query_parameter(query, "releases") &&
           !ready_query_parameter(query, "branch")->is_given &&
           (!all || text_equal(all->value, "false"));
}

bool query_choose_branch(struct context *context, struct ready_query *query, struct error *err)
{
    struct policy policy;
    struct selection found;

    if (!query_follows_base_branch(query))
        return true;
    if (!context_policy(context, &policy, err))
        return false;

    struct query_parameter *releases = ready_query_parameter(query, "releases");
    const char *repo = ready_query_parameter(query, "repo")->value;
    const char *values[] = { repo, text_or(environment_base_branch(context->environment, &policy),
                                           "main") };

    if (!store_select(context->store, context->arena, repo, first_measured_branch,
                      &(struct strings){ values, COUNT_OF(values) }, &found, err))
        return false;
    if (!found.row_count) {
        console_note("reading every branch, since \"%s\" has no runs", values[1]);
        return true;
    }
    ready_query_parameter(query, "branch")->value = found.cells[0];
    if (!releases->is_given)
        releases->value = "true";
    console_note("reading branch \"%s\"%s; branch='*' reads them all", found.cells[0],
                 releases->is_given ? "" : ", releases and runs with no branch");
    return true;
}
