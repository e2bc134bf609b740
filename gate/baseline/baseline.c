#include "gate/baseline/baseline.h"

#include "base/timestamp.h"
#include "gate/baseline/acceptances.h"
#include "gate/baseline/baseline_runs.h"
#include "gate/duplicates.h"
#include "gate/runs.h"

bool base_find(const struct sources *sources, const struct provenance *head, const char *named,
               const struct policy_file *own, struct base *out, struct error *err)
{
    return policy_read(sources->arena, own->config, &out->policy, err) &&
           base_commit_find(sources, head, base_branch_of(&sources->here, &out->policy), named,
                            &out->commit, err) &&
           base_policy_apply(sources, head, own, &out->commit, &out->policy, err);
}

bool policy_in_force(const struct sources *sources, const struct policy_file *own,
                     struct policy *out, struct strings *notes, struct error *err)
{
    const struct provenance *head = &sources->here.run;
    struct sources unstored = *sources;
    struct base_commit base;

    unstored.store = NULL;
    if (!policy_read(sources->arena, own->config, out, err))
        return false;
    if (!run_is_proposed(&sources->here, head, NULL))
        return true;
    if (!base_commit_name(&unstored, head, base_branch_of(&sources->here, out), &base, err) ||
        !base_policy_apply(&unstored, head, own, &base, out, err))
        return false;
    *notes = base.notes;
    return true;
}

static bool is_narrowed(const struct run_selection *selection)
{
    return selection->source || selection->runtime || selection->variant || selection->host;
}

/* A pull request from before the first results would otherwise escape every comparison. */
static bool find_later_history(const struct sources *sources, const struct provenance *head,
                               const struct base_commit *base, struct gate_input *input,
                               struct error *err)
{
    struct run_range any = { .branch = base->branch, .except_sha = head->sha, .limit = 1 };
    struct rows found = { 0 };

    if (input->base->count || !head->pr || !base->branch)
        return true;
    if (!sources->store->history(sources->data, &any, NULL, &found, err))
        return false;
    input->predates_history = found.count > 0;
    return true;
}

bool baseline_gather(const struct sources *sources, const struct rows *head, bool is_stored,
                     struct base *base, struct gate_input *out, struct error *err)
{
    struct arena *arena = sources->arena;
    struct provenance run = head_run_under_test(&sources->here, head);
    struct rows *rows = ARENA_NEW(arena, struct rows);

    *out = (struct gate_input){
        .base = rows,
        .head = head,
        .selection = sources->selection,
        .policy = &base->policy,
        .base_sha = base->commit.sha,
        .ancestors = base->commit.ancestry.shas,
        .is_stored = true,
        .reads_comments = run.pr && sources->forge && sources->forge->acceptances,
        .is_one_job = !is_stored || is_narrowed(&sources->selection),
    };
    if (!baseline_runs_read(sources, head, &base->policy, &base->commit, rows, err) ||
        !acceptances_find(sources, &run, &base->commit, rows, &out->acceptances, err) ||
        !find_later_history(sources, &run, &base->commit, out, err))
        return false;
    out->notes = base->commit.notes;
    if (run.dirty && is_stored)
        strings_note(arena, &out->notes,
                     "the results are of the uncommitted changes as they were at %s",
                     timestamp_text(arena, run.run_at - run.run_at % MICROSECONDS_PER_SECOND));
    return true;
}

void baseline_add_head(struct arena *arena, const struct head_runs *head, struct gate_input *input)
{
    input->other_checks = head->other_checks;
    for (size_t i = 0; i < head->notes.count; i++)
        strings_add(arena, &input->notes, head->notes.items[i]);
}

static bool is_eligible(const struct row *row, const void *unused)
{
    (void)unused;
    return provenance_is_baseline(row->run);
}

struct gate_input baseline_of_files(struct arena *arena, struct rows *base, struct rows *head,
                                    const struct policy *policy, struct strings notes)
{
    size_t eligible = 0;

    for (size_t i = 0; i < base->count; i++)
        eligible += is_eligible(&base->items[i], NULL);
    if (eligible && eligible < base->count)
        *base = rows_filter(arena, base, is_eligible, NULL);
    rows_drop_duplicates(arena, base, false, NULL);
    rows_drop_duplicates(arena, head, true, &notes);
    return (struct gate_input){
        .base = base, .head = head, .policy = policy, .notes = notes, .is_of_files = true
    };
}
