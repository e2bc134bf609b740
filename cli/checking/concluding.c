#include "cli/checking/checking.h"

#include <math.h>

#include "base/metric.h"
#include "base/row_key.h"
#include "gate/baseline/head_runs.h"
#include "gate/combined.h"
#include "gate/engine.h"
#include "gate/runs.h"

struct benchmark_filter {
    struct map benchmarks;
    bool keeps; /* those, or else the others */
};

static bool passes_filter(const struct row *row, const void *data)
{
    const struct benchmark_filter *filter = data;
    struct buf key = { 0 };
    bool is_listed = map_get(&filter->benchmarks, row_key(&key, row, KEY_BENCHMARK), NULL);

    buf_release(&key);
    return is_listed == filter->keeps;
}

static void add_rows(struct arena *arena, struct rows *to, const struct rows *from)
{
    for (size_t i = 0; i < from->count; i++)
        rows_add(arena, to, &from->items[i]);
}

/* Earlier runs of the commit count too, so that running the check again can settle it. */
static void add_stored_runs(const struct sources *sources, const struct benchmark_filter *own,
                            struct rows *head)
{
    struct rows stored;
    struct error none = { 0 };

    if (!sources->here.run.dirty && head_runs_read(sources, &stored, &none)) {
        stored = rows_filter(sources->arena, &stored, passes_filter, own);
        for (size_t i = 0; i < stored.count; i++)
            if (runs_are_same(stored.items[i].run, head->items[0].run))
                *head = stored;
    }
    error_clear(&none);
}

/* The history does not say which suite a benchmark is of, so other suites' must not seem missing.
 */
static bool gather_history(struct arena *arena, struct check *check, struct rows *head,
                           struct gate_input *input, struct error *err)
{
    struct benchmark_filter own = { .keeps = true };
    struct benchmark_filter not_paired = { .keeps = false };
    bool ran_all = check->has_all_suites;

    rows_index_benchmarks(arena, head, &own.benchmarks);
    for (size_t i = 0; i < check->count; i++) {
        ran_all &= !check->suites[i].is_skipped;
        if (check->suites[i].result.is_paired)
            rows_index_benchmarks(arena, &check->suites[i].head, &not_paired.benchmarks);
    }
    add_stored_runs(&check->sides.sources, &own, head);
    if (!baseline_gather(&check->sides.sources, head, false, &check->sides.base, input, err))
        return false;

    struct rows base = rows_filter(arena, input->base, passes_filter, ran_all ? &not_paired : &own);

    input->base = arena_copy(arena, &base, 1, sizeof base);
    return true;
}

static bool judge_unpaired(struct arena *arena, struct check *check, struct rows *head,
                           struct judgement *judgement, struct error *err)
{
    static const struct rows no_history;
    struct gate_input input = { .base = &no_history,
                                .head = head,
                                .policy = &check->sides.base.policy };

    if (check->sides.sources.store && !gather_history(arena, check, head, &input, err))
        return false;

    struct verdict *verdict = ARENA_PUSH(arena, check->parts, check->part_count);

    *verdict = gate_judge(arena, &input);
    judgement->base = *input.base;
    verdict_require_base(arena, verdict, &check->acceptances, check->runs[SIDE_BASE]);
    return true;
}

static void describe_suite(struct arena *arena, const struct check *check,
                           const struct checked_suite *suite, struct strings *notes)
{
    const char *name = suite->config->name;
    const char *prefix = name ? arena_printf(arena, "suite %s: ", name) : "";
    const struct suite_result *result = &suite->result;

    if (suite->is_skipped)
        strings_note(arena, notes, "suite %s was skipped: the change touches none of its paths",
                     name);
    for (size_t i = 0; i < result->notes.count; i++)
        strings_note(arena, notes, "%s%s", prefix, result->notes.items[i]);
    if (!result->base_failure)
        return;
    strings_note(arena, notes, "%s%s, so the head ran alone%s", prefix, result->base_failure,
                 check->sides.sources.store ? " and is judged by the stored history"
                                            : "; no database is named, so there is no history");
    if (result->last_lines.count)
        strings_note(arena, notes, "%sthe base's last line was: %s", prefix,
                     result->last_lines.items[result->last_lines.count - 1]);
}

/* With nothing measured, the parts cannot say what was compared. */
static void name_sides(struct arena *arena, const struct check *check, struct verdict *verdict)
{
    if (verdict->head.run_count == 0)
        *ARENA_PUSH(arena, verdict->head.runs, verdict->head.run_count) = check->runs[SIDE_HEAD];
    verdict->head.sha = check->runs[SIDE_HEAD]->sha;
    verdict->base.sha = check->runs[SIDE_BASE]->sha;
    verdict->policy_path = check->sides.base.policy.config->path;
}

/* A pass would otherwise read as one for the whole branch. */
static void note_edits_alone(struct arena *arena, const struct check *check, struct strings *notes)
{
    const struct provenance *head = check->runs[SIDE_HEAD];
    const char *branch = check->sides.base.commit.branch;

    if (text_equal(head->sha, check->runs[SIDE_BASE]->sha) && !text_equal(head->branch, branch))
        strings_note(arena, notes,
                     "only the uncommitted edits were compared, not this branch's commits; for "
                     "both, pass --base %s",
                     text_or(branch, "BRANCH"));
}

bool check_conclude(struct context *context, struct check *check, struct judgement *out,
                    struct error *err)
{
    struct arena *arena = context->arena;
    struct rows *unpaired = ARENA_NEW(arena, struct rows);
    struct strings notes = { 0 };
    bool ran_all = check->has_all_suites;

    *out = (struct judgement){ .run = *check->runs[SIDE_HEAD],
                               .config = check->sides.base.policy.config };
    for (size_t i = 0; i < check->sides.base.commit.notes.count; i++)
        strings_add(arena, &notes, check->sides.base.commit.notes.items[i]);
    note_edits_alone(arena, check, &notes);
    for (size_t i = 0; i < check->count; i++) {
        const struct checked_suite *suite = &check->suites[i];

        describe_suite(arena, check, suite, &notes);
        add_rows(arena, &out->head, &suite->head);
        if (!suite->result.is_paired)
            add_rows(arena, unpaired, &suite->head);
        ran_all &= !suite->is_skipped;
    }
    if (unpaired->count && !judge_unpaired(arena, check, unpaired, out, err))
        return false;
    out->verdict = verdict_combine(arena, check->parts, check->part_count);
    for (size_t i = 0; i < out->verdict.notes.count; i++)
        strings_note(arena, &notes, "%s", out->verdict.notes.items[i]);
    out->verdict.notes = notes;
    out->verdict.base_failed = unpaired->count && check->runs[SIDE_BASE]->sha;
    /* A rule that matches nothing here may be for a suite that did not run. */
    if (!ran_all)
        out->verdict.warnings = (struct strings){ 0 };
    name_sides(arena, check, &out->verdict);
    return true;
}

struct verdict check_failure_verdict(struct arena *arena, const struct check *check,
                                     const char *message)
{
    const char *name = text_or(check->failed->config->name, "the benchmarks");
    struct verdict verdict = { .next_step = "mend the build or the benchmarks, and check again" };
    struct row *row = ARENA_NEW(arena, struct row);

    *row = (struct row){ .run = check->runs[SIDE_HEAD],
                         .host = check->host,
                         .source = COMMAND_SOURCE,
                         .name = name,
                         .scenario = text_slug(arena, name),
                         .runtime = "default",
                         .metric = METRIC_ERROR,
                         .unit = "flag",
                         .value = 1,
                         .stddev = NAN };
    *ARENA_PUSH(arena, verdict.results, verdict.count) = (struct result){
        .row = row,
        .finding = finding_without_numbers(STATUS_FAILED, arena_strdup(arena, message)),
        .leads = check->failed->result.last_lines,
    };
    verdict_finish(&verdict);
    name_sides(arena, check, &verdict);
    return verdict;
}
