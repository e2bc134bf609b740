#include "gate/baseline/baseline.h"

#include "base/timestamp.h"
#include "gate/baseline/acceptances.h"
#include "gate/baseline/baseline_runs.h"
#include "gate/baseline/head_runs.h"
#include "gate/runs.h"

bool base_find(const struct sources *sources, const struct provenance *head, const char *named,
               const struct policy_file *own, struct base *out, struct error *err)
{
    return policy_read(sources->arena, own->config, &out->policy, err) &&
           base_commit_find(sources, head, base_branch_of(&sources->here, &out->policy), named,
                            &out->commit, err) &&
           base_policy_apply(sources, head, own, &out->commit, &out->policy, err);
}

static bool is_narrowed(const struct run_selection *selection)
{
    return selection->source || selection->runtime || selection->variant || selection->host;
}

bool baseline_gather(const struct sources *sources, const struct rows *head, bool is_stored,
                     struct base *base, struct gate_input *out, struct error *err)
{
    struct arena *arena = sources->arena;
    struct provenance run = head_run_under_test(&sources->here, head);
    struct rows *rows = ARENA_NEW(arena, struct rows);
    /* The baseline may lie on other hosts, and under an alias's old source or runtime. */
    struct run_selection suite = { .source = sources->selection.source,
                                   .runtime = sources->selection.runtime };

    *out = (struct gate_input){
        .base = rows,
        .head = head,
        .policy = &base->policy,
        .is_stored = true,
        .is_one_job = !is_stored || is_narrowed(&sources->selection),
    };
    if (!baseline_runs_read(sources, head, &base->policy, &base->commit, rows, err) ||
        !acceptances_find(sources, &run, &base->commit, rows, &out->acceptances, err))
        return false;
    if (is_narrowed(&suite) && base->policy.alias_count == 0)
        *rows = rows_filter(arena, rows, row_is_selected, &suite);
    if (!out->is_one_job &&
        !baseline_runs_read_earlier(sources, head, &base->commit, rows, &out->earlier, err))
        return false;
    out->base_sha = base->commit.sha;
    out->ancestors = base->commit.ancestry.shas;
    out->notes = base->commit.notes;
    if (run.dirty && is_stored)
        strings_note(arena, &out->notes,
                     "the results are of the uncommitted changes as they were at %s",
                     timestamp_text(arena, run.run_at - run.run_at % MICROSECONDS_PER_SECOND));
    return true;
}

static bool is_eligible(const struct row *row, const void *unused)
{
    (void)unused;
    return provenance_is_baseline(row->run);
}

void baseline_keep_eligible(struct arena *arena, struct rows *base)
{
    size_t eligible = 0;

    for (size_t i = 0; i < base->count; i++)
        eligible += is_eligible(&base->items[i], NULL);
    if (eligible && eligible < base->count)
        *base = rows_filter(arena, base, is_eligible, NULL);
}
