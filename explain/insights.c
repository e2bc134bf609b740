#include "explain/insights.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/metric.h"
#include "explain/insights/inspection.h"

/* A couple of clock cycles: about what a benchmark's loop costs with nothing in it. */
#define EMPTY_LOOP_NS 0.75
/* A time within this factor of the harness's own empty benchmark is no different from it. */
#define NOOP_FACTOR 1.5
/* Becoming this many times faster, down to a few nanoseconds, is rarely an optimisation. */
#define COLLAPSE_FACTOR 20.0
#define COLLAPSED_NS 5.0

static void inspect_conditions(struct inspection *inspection, const cJSON *meta, const char *side)
{
    if (json_string(meta, "caveat"))
        inspection_report(inspection, INSIGHT_NOT_COMPARABLE, 0, NULL, "%s%s", side,
                          json_string(meta, "caveat"));
    if (json_is_true(meta, "debug_build") || json_is_true(meta, "debugger_attached") ||
        text_equal(json_string(meta, "library_build_type"), "debug"))
        inspection_report(inspection, INSIGHT_DEBUG_BUILD, 0, NULL,
                          "%sthe harness reports that it is a debug build or is being debugged",
                          side);
}

static void inspect_emptiness(struct inspection *inspection)
{
    double time = benchmark_time(inspection->head);
    double before = benchmark_time(inspection->base);
    double noop = json_number(inspection->meta, "noop_ns");
    const char *amount = inspection_amount(inspection, time, "ns");

    /* A coarse clock rounds real work to nothing. */
    if (json_number(inspection->meta, "tick_ns") > 1)
        return;
    if (time <= NOOP_FACTOR * noop)
        inspection_report(inspection, INSIGHT_OPTIMISED_AWAY, -time,
                          FACTS({ "time_ns", time }, { "noop_ns", noop }),
                          "it takes %s, and an empty benchmark takes %s", amount,
                          inspection_amount(inspection, noop, "ns"));
    else if (time < COLLAPSED_NS && before > COLLAPSE_FACTOR * time && before > COLLAPSED_NS)
        inspection_report(inspection, INSIGHT_OPTIMISED_AWAY, -time,
                          FACTS({ "time_ns", time }, { "base_time_ns", before }),
                          "it fell from %s to %s", inspection_amount(inspection, before, "ns"),
                          amount);
    else if (time < EMPTY_LOOP_NS)
        inspection_report(inspection, INSIGHT_OPTIMISED_AWAY, -time, FACTS({ "time_ns", time }),
                          "it takes %s, about what an empty loop does", amount);
}

static void inspect(struct inspection *inspection)
{
    const struct row *failure = benchmark_row(inspection->head, METRIC_ERROR);
    size_t before = inspection->insights->count;

    if (failure && row_is_failure(failure)) {
        inspection_report(inspection, INSIGHT_FAILED, 0, NULL, "%s",
                          row_failure_message(&inspection->scratch, failure));
        return;
    }
    inspection->meta = benchmark_meta(&inspection->scratch, inspection->head);
    inspect_conditions(inspection, inspection->meta, "");
    if (inspection->base && inspection->insights->count == before)
        inspect_conditions(inspection, benchmark_meta(&inspection->scratch, inspection->base),
                           "in the base, ");
    inspect_emptiness(inspection);
    inspect_samples(inspection);
    inspect_workload(inspection);
    if (inspection->base)
        inspect_change(inspection);
}

static void report_slowdown(struct inspection *inspection, const struct slowdown *slowdown,
                            size_t place)
{
    const struct row *row = slowdown->row;

    inspection_report(inspection, INSIGHT_SLOWER, -(double)place,
                      FACTS({ "base", slowdown->base }, { "head", slowdown->head }),
                      "%s went from %s to %s, which the gate %s", row->metric,
                      inspection_amount(inspection, slowdown->base, row->unit),
                      inspection_amount(inspection, slowdown->head, row->unit),
                      slowdown->is_regressed ? "calls a regression" : "finds suspect");
}

static int compare_insights(const void *a, const void *b)
{
    const struct insight *left = a;
    const struct insight *right = b;

    if (left->is_of_slowdown != right->is_of_slowdown)
        return left->is_of_slowdown ? -1 : 1;
    if (left->kind != right->kind)
        return left->kind < right->kind ? -1 : 1;
    if (left->strength != right->strength)
        return left->strength > right->strength ? -1 : 1;
    if (left->row != right->row)
        return left->row < right->row ? -1 : 1;
    return strcmp(left->evidence, right->evidence);
}

struct insights insights_find(struct arena *arena, const struct observations *observations)
{
    struct arena scratch = { 0 };
    struct benchmarks base = benchmarks_gather(&scratch, &observations->base);
    struct benchmarks head = benchmarks_gather(&scratch, &observations->head);
    bool *is_slower = ARENA_ARRAY(&scratch, bool, head.count);
    struct insights insights = { .benchmark_count = head.count };
    struct inspection inspection = { .arena = arena, .insights = &insights };

    for (size_t i = 0; i < observations->slowdown_count; i++) {
        inspection.head = benchmarks_find(&scratch, &head, observations->slowdowns[i].row);
        if (!inspection.head)
            continue;
        is_slower[inspection.head - head.items] = true;
        report_slowdown(&inspection, &observations->slowdowns[i], i);
        insights.items[insights.count - 1].is_of_slowdown = true;
    }
    for (size_t i = 0; i < head.count; i++) {
        size_t first = insights.count;

        inspection.head = &head.items[i];
        inspection.base = benchmarks_find(&inspection.scratch, &base, head.items[i].rows[0]);
        inspect(&inspection);
        arena_release(&inspection.scratch);
        for (; first < insights.count; first++)
            insights.items[first].is_of_slowdown = is_slower[i];
    }
    if (insights.count)
        qsort(insights.items, insights.count, sizeof *insights.items, compare_insights);
    arena_release(&scratch);
    return insights;
}
