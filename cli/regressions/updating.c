#include "base/metric.h"
#include "base/timestamp.h"
#include "cli/branch.h"
#include "cli/console.h"
#include "cli/regressions/regressions.h"
#include "store/regressions.h"
#include "trends/regressions/update.h"

enum { MOST_TRIES = 20, RUNS_WITH_MESSAGES = 20 };

bool regressions_branch(struct context *context, const char **out, struct error *err)
{
    struct environment *environment;
    struct policy policy;

    if (!context_environment(context, &environment, err) || !context_policy(context, &policy, err))
        return false;
    *out = text_or(environment->overrides.branch, environment_base_branch(environment, &policy));
    return true;
}

bool read_regressions(struct context *context, struct regressions *out, struct error *err)
{
    struct environment *environment;
    struct store *store;

    return context_environment(context, &environment, err) && context_store(context, &store, err) &&
           store_read_regressions(store, context->arena, environment->run.repo, out, err);
}

bool edit_regressions(struct context *context, void (*edit)(struct regressions *all, void *data),
                      void *data, struct error *err)
{
    bool is_kept = false;

    for (int tries = 0; tries < MOST_TRIES && !is_kept; tries++) {
        struct regressions all;

        if (!read_regressions(context, &all, err))
            return false;
        edit(&all, data);
        if (!store_keep_regressions(context->store, context->environment->run.repo, &all, &is_kept,
                                    err))
            return false;
    }
    return is_kept || error_set(err, ERROR_OUTAGE,
                                "could not store the regressions: other jobs keep changing them");
}

struct update {
    struct sources sources;
    struct branch_evidence evidence;
    size_t opened;
    size_t fixed;
};

static void apply_update(struct regressions *all, void *data)
{
    struct update *update = data;
    int64_t now = timestamp_now();

    regressions_update(&update->sources, &update->evidence, now, all);
    update->opened = update->fixed = 0;
    for (size_t i = 0; i < all->count; i++) {
        const struct regression *one = &all->items[i];

        update->opened += !one->id && one->state == REGRESSION_OPEN;
        update->fixed += one->id && one->state == REGRESSION_FIXED && one->state_at == now;
    }
}

static bool has_failure(const struct rows *rows)
{
    for (size_t i = 0; i < rows->count; i++)
        if (row_is_failure(&rows->items[i]))
            return true;
    return false;
}

/* Metas are many, and only a failure's is wanted. */
static bool read_failures(struct context *context, struct branch_evidence *evidence,
                          struct error *err)
{
    struct history_query query = { .candidates.repo = context->environment->run.repo,
                                   .metric = METRIC_ERROR,
                                   .with_meta = true,
                                   .run_limit = RUNS_WITH_MESSAGES };
    const struct measured *measured = &evidence->history.branch.measured;

    for (size_t i = measured->count; i-- > 0;)
        if (measured->items[i].run->sha)
            strings_add(context->arena, &query.candidates.ancestors, measured->items[i].run->sha);
    return !has_failure(&evidence->history.branch.rows) ||
           store_read_history(context->store, context->arena, &query, &evidence->failures, err);
}

/* Another branch's job has that branch's benchgate.ini, which must not judge this one. */
static bool may_update(const struct invocation *here, const char *branch)
{
    return !here->in_service || here->named_branch ||
           (!here->run.pr &&
            (!branch || !here->run.branch || text_equal(here->run.branch, branch)));
}

bool update_regressions(struct context *context, size_t run_limit, struct error *err)
{
    struct policy policy;
    struct update update = { .evidence.policy = &policy };
    struct branch_evidence *evidence = &update.evidence;
    const struct measured *measured = &evidence->history.branch.measured;

    if (!context_policy(context, &policy, err) || !context_sources(context, &update.sources, err) ||
        !regressions_branch(context, &evidence->name, err))
        return false;
    if (!may_update(&update.sources.here, evidence->name)) {
        console_note("this job is not of the base branch, so it updates nothing");
        return true;
    }
    if (!context_read_branch(context, &(struct history_query){ 0 },
                             &(struct extent){ .runs = run_limit }, &evidence->history.branch, err))
        return false;
    if (measured->count == 0) {
        console_warning("there is no history on this branch to find regressions in");
        return true;
    }
    if (!read_failures(context, evidence, err) ||
        !update.sources.store->acceptances(context, &evidence->acceptances, err))
        return false;
    evidence->name =
        text_or(evidence->name, text_or(measured->items[measured->count - 1].run->branch, "main"));
    console_progress("looking for regressions in %zu commits", measured->count);
    branch_analyse(context->arena, &policy, &evidence->history);
    if (!edit_regressions(context, apply_update, &update, err))
        return false;
    console_note("%zu new and %zu fixed, from %s%zu measured commit%s", update.opened, update.fixed,
                 evidence->history.branch.has_older ? "only the newest " : "", measured->count,
                 text_plural(measured->count));
    if (measured->count < FEWEST_COMMITS_FOR_CHANGE)
        console_note("it takes about %d to show a slowdown", FEWEST_COMMITS_FOR_CHANGE);
    return true;
}
