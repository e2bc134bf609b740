#include "cli/judging/judging.h"

#include "base/timestamp.h"
#include "cli/console.h"
#include "cli/judging/base_policy.h"
#include "cli/judging/baseline.h"
#include "cli/lineage.h"
#include "gate/runs.h"

static bool read_unstored(struct context *context, const struct strings *paths, struct rows *out,
                          struct error *err)
{
    const struct strings no_ancestors = { 0 };
    struct environment *environment;
    struct store *store;
    struct ingested input;

    if (!context_read(context, paths, &input, err) ||
        !context_environment(context, &environment, err) ||
        !environment_stamp(context->arena, environment, input.checksum, &input.rows, err))
        return false;
    console_notes(&environment->notes);
    *out = input.rows;
    rows_sort_by_commit(context->arena, out, &no_ancestors);
    return context_store(context, &store, err);
}

/* One commit may have been measured for a branch, a pull request and a queue: this job decides. */
static struct provenance run_under_test(const struct environment *environment,
                                        const struct rows *head)
{
    const struct provenance *here = &environment->run;
    struct provenance run = *head->items[head->count - 1].run;

    if (environment->service && !environment->overrides.sha && text_equal(here->sha, run.sha)) {
        run.event = here->event;
        run.branch = here->branch;
        run.pr = here->pr;
        run.head_sha = here->head_sha;
    }
    run.branch = text_or(environment->overrides.branch, run.branch);
    run.pr = environment->overrides.pr ? environment->overrides.pr : run.pr;
    return run;
}

static bool is_narrowed(const struct shared_options *flags)
{
    return flags->source || flags->runtime || flags->overrides.variant || flags->overrides.host;
}

bool judge_commit(struct context *context, const char *base_ref, const struct strings *paths,
                  struct judgement *out, struct error *err)
{
    bool has_paths = paths && paths->count;
    struct policy policy;
    struct base_commit base;
    struct gate_input input = {
        .base = &out->base, .head = &out->head, .policy = &policy, .is_stored = true
    };

    *out = (struct judgement){ 0 };
    if (!context_policy(context, &policy, err) ||
        !(has_paths ? read_unstored(context, paths, &out->head, err)
                    : read_commit_under_test(context, &out->head, err)))
        return false;

    const struct environment *environment = context->environment;
    struct shared_options selection = context->shared;

    out->run = run_under_test(environment, &out->head);
    if (!base_commit_find(context, &out->run, lineage_base_branch(environment, &policy), base_ref,
                          &base, err) ||
        !base_policy_apply(context, &out->run, &base, &policy, err) ||
        !baseline_read(context, &out->head, &policy, &base, &out->base, err) ||
        !baseline_read_acceptances(context, &out->run, &base, &out->base, &input.acceptances, err))
        return false;
    /* The baseline may lie on other hosts, and under an alias's old source or runtime. */
    selection.overrides = (struct overrides){ 0 };
    if ((selection.source || selection.runtime) && policy.alias_count == 0)
        out->base = rows_filter(context->arena, &out->base, row_is_selected, &selection);
    input.is_one_job = has_paths || is_narrowed(&context->shared);
    if (!input.is_one_job &&
        !baseline_read_earlier(context, &out->head, &base, &out->base, &input.earlier, err))
        return false;
    if (out->run.dirty && !has_paths)
        strings_note(context->arena, &base.notes,
                     "the results are of the uncommitted changes as they were at %s",
                     timestamp_text(context->arena,
                                    out->run.run_at - out->run.run_at % MICROSECONDS_PER_SECOND));
    input.base_sha = base.sha;
    input.ancestors = base.ancestry.shas;
    input.notes = base.notes;
    out->config = policy.config;
    out->verdict = gate_judge(context->arena, &input);
    console_warnings(&out->verdict.warnings);
    return true;
}
