#include "gate/engine.h"

#include <math.h>

#include "gate/conclusion.h"
#include "gate/continuity.h"
#include "gate/levels.h"
#include "gate/limits.h"
#include "gate/remarks.h"
#include "gate/suites.h"

static struct result *add_result(struct arena *arena, const struct series *series,
                                 const struct finding *finding, struct verdict *verdict)
{
    struct result *result = ARENA_PUSH(arena, verdict->results, verdict->count);

    *result = (struct result){
        .row = series->row,
        .better = series->treatment.better,
        .finding = *finding,
        .rule = series->treatment.rule,
        .warn_only = series->treatment.action == ACTION_WARN,
        .is_inherited = finding->is_inherited,
        .past = series->past,
        .head = series->head,
    };
    if (finding->status == STATUS_NEW)
        result->finding.reason = remark_on_new(arena, series);
    return result;
}

static void judge_machine(struct arena *arena, const struct gate_input *input,
                          const struct suite *suite, struct series *const *members,
                          struct verdict *verdict)
{
    bool *is_rebased = ARENA_ARRAY(arena, bool, suite->count);

    for (size_t i = 0; i < suite->count; i++) {
        is_rebased[i] = acceptances_rebase(arena, &input->acceptances, suite, i, members[i]->row);
        suite->series[i].limits = limits_of(arena, input, members[i]);
    }

    const struct finding *findings =
        input->judge ? input->judge(arena, suite, input->judge_data) : judge_suite(arena, suite);

    for (size_t i = 0; i < suite->count; i++) {
        struct result *result = add_result(arena, members[i], &findings[i], verdict);

        if (is_rebased[i])
            result->finding.reason =
                arena_printf(arena, "%s; older runs were scaled by an accepted slowdown",
                             result->finding.reason);
    }
}

/* A series with no direction can still have a budget. */
static struct finding judge_by_budget_alone(struct arena *arena, const struct gate_input *input,
                                            const struct series *series)
{
    const struct limits *limits = limits_of(arena, input, series);
    struct finding finding = finding_without_numbers(STATUS_NEW, "within its budget");

    finding.method = "budget";
    finding.base = isnan(series->treatment.max) ? series->treatment.min : series->treatment.max;
    finding.head = level_of_all(series->head.items, series->head.count);
    finding.head_runs = series->head.count;
    return decide(arena, finding, SHOWN_NO_CHANGE, BETTER_NONE, limits);
}

static void add_unjudged(struct arena *arena, const struct gate_input *input,
                         const struct series_set *set, struct verdict *verdict)
{
    for (size_t i = 0; i < set->count; i++) {
        const struct series *series = &set->items[i];
        const struct series_rows *past = &series->past;

        if (series->treatment.action == ACTION_IGNORE) {
            *ARENA_PUSH(arena, verdict->ungated, verdict->ungated_count) =
                (struct ungated){ past->count ? past->items[past->count - 1] : NULL, series->row };
        } else if (series->treatment.better == BETTER_NONE) {
            struct finding finding = judge_by_budget_alone(arena, input, series);

            add_result(arena, series, &finding, verdict);
        }
    }
}

static void note_host(struct arena *arena, struct side *side, const struct row *row)
{
    if (row->host->label && !strings_contain(&side->hosts, row->host->label))
        strings_add(arena, &side->hosts, row->host->label);
}

static void finish_side(struct side *side)
{
    strings_sort(&side->hosts);
    side->sha = side->run_count ? side->runs[side->run_count - 1]->sha : NULL;
}

/* The provenance of a side that consists of these rows. */
static struct side side_of_rows(struct arena *arena, const struct rows *rows)
{
    struct runs runs = runs_of(arena, rows);
    struct side side = { .runs = runs.items, .run_count = runs.count };

    for (size_t i = 0; i < rows->count; i++)
        note_host(arena, &side, &rows->items[i]);
    finish_side(&side);
    return side;
}

/* Only the runs that some series was really compared with. */
static struct side base_side(struct arena *arena, const struct runs *runs,
                             const struct verdict *verdict)
{
    bool *is_used = ARENA_ARRAY(arena, bool, runs->count);
    struct side side = { 0 };

    for (size_t i = 0; i < verdict->count; i++) {
        const struct series_rows *past = &verdict->results[i].past;

        for (size_t j = 0; j < past->count; j++) {
            is_used[runs_index(runs, past->items[j])] = true;
            note_host(arena, &side, past->items[j]);
        }
    }
    for (size_t i = 0; i < runs->count; i++)
        if (is_used[i])
            *ARENA_PUSH(arena, side.runs, side.run_count) = runs->items[i];
    finish_side(&side);
    return side;
}

/* Paired rounds need none of this: one program has read both sides. */
static const struct gate_input *with_history_carried_on(struct arena *arena,
                                                        const struct gate_input *input)
{
    struct gate_input *carried = arena_copy(arena, input, 1, sizeof *input);

    if (!input->judge)
        carried->base = rows_carried_on(arena, input->base, input->head);
    return carried;
}

struct verdict gate_judge(struct arena *arena, const struct gate_input *given)
{
    const struct gate_input *input = with_history_carried_on(arena, given);
    const struct policy *policy = input->policy;
    struct verdict verdict = { .policy_path = policy->config->path };
    struct series_set set = series_to_judge(arena, input);
    struct runs past = runs_of(arena, input->base);
    struct runs head = runs_of(arena, input->head);

    struct suites suites = suites_arrange(arena, &set, &past, &head, policy);

    for (size_t i = 0; i < suites.count; i++)
        judge_machine(arena, input, &suites.items[i], suites.members[i], &verdict);
    add_unjudged(arena, input, &set, &verdict);
    verdict.base = base_side(arena, &past, &verdict);
    verdict.head = side_of_rows(arena, input->head);
    verdict_conclude(arena, input, &set, &verdict);
    return verdict;
}
