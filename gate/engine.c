#include "gate/engine.h"

#include <math.h>

#include "base/metric.h"
#include "base/number.h"
#include "gate/conclusion.h"
#include "gate/cpu_models.h"
#include "gate/levels.h"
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
        .past = series->past,
        .head = series->head,
    };
    if (finding->status == STATUS_NEW)
        result->finding.reason = remark_on_new(arena, series);
    return result;
}

/* The budget takes the base's place, so that the ratio and interval agree with the status. */
static void hold_to_budget(struct arena *arena, const struct treatment *treatment,
                           struct result *result)
{
    struct finding *finding = &result->finding;
    double value = level_at_end(result->head.items, result->head.count);
    bool is_over = value > treatment->max;
    double budget = is_over ? treatment->max : treatment->min;

    if (!is_over && !(value < treatment->min))
        return;

    const char *reason = arena_printf(
        arena, "%s is %s the budget of %s", number_with_unit(arena, value, result->row->unit),
        is_over ? "over" : "under", number_with_unit(arena, budget, result->row->unit));

    if (finding->status == STATUS_REGRESSED) {
        finding->reason = arena_printf(arena, "%s; %s", reason, finding->reason);
        return;
    }
    *finding = finding_without_numbers(STATUS_REGRESSED, reason);
    finding->method = "budget";
    finding->base = budget;
    finding->head = value;
    finding->head_runs = result->head.count;
    if (budget > 0) {
        finding->ratio = finding->ci_low = finding->ci_high = value / budget;
        finding->ratio_sd = 0;
    }
}

static void judge_machine(struct arena *arena, const struct gate_input *input,
                          const struct suite *suite, struct series *const *members,
                          struct verdict *verdict)
{
    bool *is_rebased = ARENA_ARRAY(arena, bool, suite->count);

    for (size_t i = 0; i < suite->count; i++)
        is_rebased[i] = acceptances_rebase(arena, &input->acceptances, suite, i, members[i]->row);

    const struct finding *findings =
        input->judge ? input->judge(arena, suite, input->judge_data) : judge_suite(arena, suite);

    for (size_t i = 0; i < suite->count; i++) {
        struct result *result = add_result(arena, members[i], &findings[i], verdict);

        if (is_rebased[i])
            result->finding.reason =
                arena_printf(arena, "%s; older runs were scaled by an accepted slowdown",
                             result->finding.reason);
        cpu_models_excuse(arena, members[i], result);
        acceptances_excuse(arena, &input->acceptances, result);
        hold_to_budget(arena, &members[i]->treatment, result);
    }
}

/* A series with no direction can still have a budget. */
static void judge_by_budget_alone(struct arena *arena, const struct series *series,
                                  struct verdict *verdict)
{
    struct finding finding = finding_without_numbers(STATUS_UNCHANGED, "within its budget");

    finding.method = "budget";
    finding.base = isnan(series->treatment.max) ? series->treatment.min : series->treatment.max;
    finding.head = level_at_end(series->head.items, series->head.count);
    finding.head_runs = series->head.count;
    hold_to_budget(arena, &series->treatment, add_result(arena, series, &finding, verdict));
}

static void add_unjudged(struct arena *arena, const struct series_set *set, struct verdict *verdict)
{
    for (size_t i = 0; i < set->count; i++) {
        const struct series *series = &set->items[i];
        const struct series_rows *past = &series->past;

        if (series->treatment.action == ACTION_IGNORE)
            *ARENA_PUSH(arena, verdict->asides, verdict->aside_count) =
                (struct aside){ past->count ? past->items[past->count - 1] : NULL, series->row };
        else if (series->treatment.better == BETTER_NONE)
            judge_by_budget_alone(arena, series, verdict);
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

struct side side_of_rows(struct arena *arena, const struct rows *rows)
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

struct verdict gate_judge(struct arena *arena, const struct gate_input *input)
{
    const struct policy *policy = input->policy;
    struct verdict verdict = { .policy_path = policy->config->path };
    struct series_set set = series_to_judge(arena, input);
    struct runs past = runs_of(arena, input->base);
    struct runs head = runs_of(arena, input->head);

    struct suites suites = suites_arrange(arena, &set, &past, &head, policy);

    for (size_t i = 0; i < suites.count; i++)
        judge_machine(arena, input, &suites.items[i], suites.members[i], &verdict);
    add_unjudged(arena, &set, &verdict);
    verdict.base = base_side(arena, &past, &verdict);
    verdict.head = side_of_rows(arena, input->head);
    cpu_models_pool(arena, &verdict);
    verdict_conclude(arena, input, &set, &verdict);
    return verdict;
}
