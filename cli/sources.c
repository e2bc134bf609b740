#include "cli/sources.h"

#include <stdlib.h>

#include "base/file.h"
#include "ci/comment_acceptances.h"
#include "ci/forge.h"
#include "ci/git.h"
#include "ci/git_copies.h"
#include "cli/console.h"
#include "cli/history_reading.h"
#include "gate/baseline/baseline.h"
#include "gate/baseline/branch_history.h"
#include "store/acceptances.h"

static const struct git_source git = {
    .resolve = git_resolve,
    .branch_tip = git_branch_tip,
    .merge_base = git_merge_base,
    .copy_of = git_copy_of,
    .may_have_merged = git_may_have_merged,
    .file_at = git_file_at,
    .ancestors = git_ancestors,
    .is_shallow = git_is_shallow,
};

static bool ask_ancestors(void *data, const char *sha, size_t limit, struct commits *out,
                          struct error *err)
{
    const struct context *context = data;

    return forge_ancestors(context->arena, context->environment, sha, limit, out, err);
}

static bool ask_merge_base(void *data, const char *base, const char *head, const char **out,
                           struct error *err)
{
    const struct context *context = data;

    return forge_merge_base(context->arena, context->environment, base, head, out, err);
}

static bool ask_file_at(void *data, const char *ref, const char *path, const char **text,
                        struct error *err)
{
    const struct context *context = data;

    return forge_file_at(context->arena, context->environment, ref, path, text, err);
}

static bool ask_merged_pr(void *data, const char *sha, int *pr, struct error *err)
{
    const struct context *context = data;

    return forge_merged_pr(context->environment, sha, pr, err);
}

static bool ask_acceptances(void *data, int pr, struct acceptances *out, struct error *err)
{
    struct context *context = data;
    bool is_own = pr == context->environment->run.pr;
    struct strings of_another = { 0 };
    bool ok = comment_acceptances_read(context->arena, context->environment, pr, out,
                                       is_own ? &context->refused_acceptances : &of_another, err);

    context->reads_comments |= is_own;
    for (size_t i = 0; i < of_another.count; i++)
        console_note("on pull request %d, %s", pr, of_another.items[i]);
    return ok;
}

static const struct forge_source forge = {
    .ancestors = ask_ancestors,
    .merge_base = ask_merge_base,
    .file_at = ask_file_at,
    .merged_pr = ask_merged_pr,
    .acceptances = ask_acceptances,
};

static const char *repo_of(const struct context *context)
{
    return context->environment->run.repo;
}

static bool read_commit(void *data, const char *sha, struct rows *out, struct error *err)
{
    struct context *context = data;
    struct store *store;

    return context_store(context, &store, err) &&
           store_read_commit(store, context->arena, repo_of(context), sha, out, err);
}

static bool read_pull_request(void *data, int pr, struct rows *out, struct error *err)
{
    struct context *context = data;
    struct store *store;

    return context_store(context, &store, err) &&
           store_read_pull_request(store, context->arena, repo_of(context), pr, out, err);
}

static bool read_ancestors(void *data, const char *sha, size_t limit, struct commits *out,
                           struct error *err)
{
    struct context *context = data;
    struct store *store;

    return context_store(context, &store, err) &&
           store_read_ancestors(store, context->arena, repo_of(context), sha, limit, out, err);
}

static struct run_candidates candidates_of(const struct context *context,
                                           const struct run_range *range)
{
    return (struct run_candidates){ .repo = repo_of(context),
                                    .ancestors = range->ancestors,
                                    .branch = range->branch,
                                    .before = range->before,
                                    .except_sha = range->except_sha };
}

static bool read_baseline(void *data, const struct run_range *range, const struct rows *wanted,
                          const struct strings *workflows, struct rows *out, struct error *err)
{
    struct context *context = data;
    struct baseline_query query = { .candidates = candidates_of(context, range),
                                    .wanted = wanted,
                                    .workflows = *workflows,
                                    .run_limit = range->limit };
    struct store *store;

    return context_store(context, &store, err) &&
           store_read_baseline(store, context->arena, &query, out, err);
}

static bool read_history(void *data, const struct run_range *range, const void *filter,
                         struct rows *out, struct error *err)
{
    struct context *context = data;
    struct history_query query = { 0 };
    struct store *store;

    if (filter)
        query = *(const struct history_query *)filter;
    query.candidates = candidates_of(context, range);
    query.run_limit = range->limit;
    return context_store(context, &store, err) &&
           history_read_with_former_names(store, context->arena, &query, out, err);
}

static bool read_acceptances(void *data, struct acceptances *out, struct error *err)
{
    struct context *context = data;
    struct store *store;

    return context_store(context, &store, err) &&
           store_read_acceptances(store, context->arena, repo_of(context), out, err);
}

static const struct store_source stored = {
    .commit = read_commit,
    .pull_request = read_pull_request,
    .ancestors = read_ancestors,
    .baseline = read_baseline,
    .history = read_history,
    .acceptances = read_acceptances,
};

static struct invocation invocation_of(const struct environment *environment)
{
    return (struct invocation){ .run = environment->run,
                                .in_service = environment->service != NULL,
                                .base_sha = environment->base_sha,
                                .base_branch = environment->base_branch,
                                .from_fork = environment->from_fork,
                                .untrusted_input = environment->untrusted_input,
                                .sha_is_named = environment->overrides.sha != NULL,
                                .named_branch = environment->overrides.branch,
                                .named_pr = environment->overrides.pr };
}

const char *environment_base_branch(const struct environment *environment,
                                    const struct policy *policy)
{
    struct invocation here = invocation_of(environment);

    return base_branch_of(&here, policy);
}

bool context_sources(struct context *context, struct sources *out, struct error *err)
{
    const struct shared_options *flags = &context->shared;
    struct environment *environment;

    if (!context_environment(context, &environment, err))
        return false;
    *out = (struct sources){
        .arena = context->arena,
        .here = invocation_of(environment),
        .selection = { flags->source, flags->runtime, flags->overrides.variant,
                       flags->overrides.host },
        .git = &git,
        .forge = forge_is_available(environment) ? &forge : NULL,
        .store = &stored,
        .data = context,
        .note = console_note,
        .warn = console_warning,
    };
    return true;
}

/* NULL for a path outside the repository. */
static const char *path_from_top(struct arena *arena, const char *top, const char *path)
{
    char *folder = realpath(path_folder(arena, path), NULL);

    arena_defer(arena, free, folder);
    if (!folder || !top)
        return NULL;
    return text_after(path_join(arena, folder, path_base_name(path)), path_join(arena, top, ""));
}

bool context_policy_file(struct context *context, struct policy_file *out, struct error *err)
{
    const char *named = context->shared.config;

    out->is_named = named != NULL;
    out->top = git_top_folder(context->arena);
    out->path = path_from_top(context->arena, out->top, text_or(named, CONFIG_FILE_NAME));
    return context_config(context, &out->config, err);
}

/* Without asking git, which most commands that read files have no other use for. */
static bool may_be_pull_request(const struct context *context)
{
    return environment_is_ci() || context->shared.overrides.pr;
}

bool context_policy_in_force(struct context *context, struct policy *out, struct strings *notes,
                             struct error *err)
{
    struct policy_file own;
    struct sources sources;

    if (!may_be_pull_request(context))
        return context_policy(context, out, err);
    if (!context->policy_in_force) {
        if (!context_policy_file(context, &own, err) || !context_sources(context, &sources, err) ||
            !policy_in_force(&sources, &own, out, &context->policy_notes, err))
            return false;
        context->policy_in_force = arena_copy(context->arena, out, 1, sizeof *out);
    }
    *out = *context->policy_in_force;
    *notes = context->policy_notes;
    return true;
}

bool context_naming(struct context *context, const struct config **out, struct error *err)
{
    struct policy policy;
    struct strings notes = { 0 };
    struct error left_to_the_gate = { 0 };

    if (!context_config(context, out, err))
        return false;
    /* A fault in the rules must not cost the measurements. */
    if (may_be_pull_request(context) &&
        context_policy_in_force(context, &policy, &notes, &left_to_the_gate))
        *out = policy.config;
    error_clear(&left_to_the_gate);
    return true;
}

bool context_read_history(struct context *context, const struct history_query *query,
                          struct rows *out, struct error *err)
{
    struct policy policy;
    struct sources sources;

    return context_policy(context, &policy, err) && context_sources(context, &sources, err) &&
           branch_history_read(&sources, &policy, query, query->run_limit, out, err);
}
