#include "cli/judging/judging.h"

#include "cli/branch.h"
#include "cli/console.h"
#include "gate/baseline/baseline.h"
#include "gate/baseline/head_runs.h"
#include "gate/engine.h"
#include "trends/diff.h"

static bool read_unstored(struct context *context, const struct strings *paths,
                          struct head_runs *out, struct error *err)
{
    struct environment *environment = context->environment;
    struct ingested input;

    if (!context_read(context, paths, &input, err) ||
        !environment_stamp(context->arena, environment, input.checksum, &input.rows, err))
        return false;
    console_notes(&environment->notes);
    *out = head_runs_of(context->arena, input.rows);
    return true;
}

bool read_commit_under_test(struct context *context, struct rows *out, struct error *err)
{
    struct sources sources;

    return context_sources(context, &sources, err) && head_runs_read(&sources, out, err);
}

/* One run says little about a slowdown that began long before it. */
static bool use_runs_between(struct context *context, const struct policy *policy,
                             struct gate_input *input, struct judgement *out, struct error *err)
{
    const char *sha = out->run.sha;
    struct extent extent = { ANALYSED_RUNS,
                             { { input->base_sha, input->base_sha, 0 }, { sha, sha, 0 } } };
    struct branch branch;

    if (!sha || !input->base_sha || !provenance_is_baseline(&out->run))
        return true;
    if (!context_read_branch(context, &(struct history_query){ 0 }, &extent, &branch, err))
        return false;

    struct rows earlier = diff_pool_head(context->arena, policy, sha, &branch, input);

    out->base = earlier.count ? earlier : out->base;
    return true;
}

static bool judge(struct context *context, const char *base_ref, const struct strings *paths,
                  bool looks_between, struct judgement *out, struct error *err)
{
    bool is_stored = !paths || paths->count == 0;
    struct policy_file own;
    struct sources sources;
    struct head_runs head;
    struct base base;
    struct gate_input input;

    *out = (struct judgement){ 0 };
    if (!context_policy_file(context, &own, err) || !context_sources(context, &sources, err) ||
        !(is_stored ? head_runs_find(&sources, &head, err)
                    : read_unstored(context, paths, &head, err)))
        return false;
    out->head = head.rows;
    out->run = head_run_under_test(&sources.here, &out->head);
    if (!base_find(&sources, &out->run, base_ref, &own, &base, err) ||
        !baseline_gather(&sources, &out->head, is_stored, &base, &input, err))
        return false;
    baseline_add_head(context->arena, &head, &input);
    out->base = *input.base;
    out->config = base.policy.config;
    if (looks_between && is_stored && !use_runs_between(context, input.policy, &input, out, err))
        return false;
    out->verdict = gate_judge(context->arena, &input);
    console_warnings(&out->verdict.warnings);
    return true;
}

bool judge_commit(struct context *context, const char *base_ref, const struct strings *paths,
                  struct judgement *out, struct error *err)
{
    return judge(context, base_ref, paths, false, out, err);
}

bool judge_in_hindsight(struct context *context, const char *base_ref, const struct strings *paths,
                        struct judgement *out, struct error *err)
{
    return judge(context, base_ref, paths, base_ref != NULL, out, err);
}
