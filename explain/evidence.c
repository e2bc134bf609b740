#include "explain/evidence.h"

#include <math.h>

#include "base/file.h"
#include "base/key.h"
#include "base/metric.h"
#include "explain/resource.h"

/* Profiles pair up by benchmark and kind, or by file name where they have no benchmark. */
static const char *pairing_key(struct arena *scratch, const struct attachment *attachment)
{
    if (!attachment->row)
        return path_base_name(attachment->profile.name);
    return ARENA_KEY(scratch, benchmark_key(scratch, attachment->row), attachment->profile.kind);
}

/* What the benchmark measured of the thing that the profile divides up; NaN if nothing. */
static double measured_cost(const struct benchmark *benchmark, const struct profile *profile)
{
    if (text_equal(profile->kind, "cpu"))
        return benchmark_time(benchmark);
    if (text_equal(profile->kind, "allocs") && text_equal(profile->unit, "bytes"))
        return benchmark_value(benchmark, METRIC_ALLOCATED_BYTES);
    return NAN;
}

static bool is_usable(double cost)
{
    return cost > SMALLEST_COST && cost < LARGEST_COST;
}

struct pairing {
    struct arena *arena;
    struct arena scratch;
    const struct evidence *evidence;
    struct benchmarks base;
    struct benchmarks head;
    struct map slower; /* by resource_key */
};

/* Most harnesses run for a fixed time, so a slower benchmark's profile holds fewer operations. */
static struct workload workload_of(struct pairing *pairing, const struct attachment *head)
{
    struct arena *scratch = &pairing->scratch;

    /* benchprof works through the same keys however long that takes. */
    if (pairing->evidence->workload.basis != BASIS_EQUAL_WORK || !head->row ||
        text_equal(head->row->source, "benchprof"))
        return pairing->evidence->workload;

    struct workload measured = {
        BASIS_MEASURED,
        measured_cost(benchmarks_find(scratch, &pairing->base, head->row), &head->profile),
        measured_cost(benchmarks_find(scratch, &pairing->head, head->row), &head->profile),
        text_equal(head->profile.kind, "cpu") ? "ns" : "bytes",
        pairing->evidence->workload.is_known_slower,
    };

    return is_usable(measured.base) && is_usable(measured.head) ? measured
                                                                : pairing->evidence->workload;
}

/* Whether a metric that the profile divides up got worse. */
static bool is_of_slowdown(struct pairing *pairing, const struct attachment *attachment)
{
    return attachment->row && map_get(&pairing->slower,
                                      resource_key(&pairing->scratch, attachment->row,
                                                   profile_resource(&attachment->profile)),
                                      NULL);
}

static struct analysis analysis_of(struct pairing *pairing, const struct attachment *base,
                                   const struct attachment *head)
{
    const struct evidence *evidence = pairing->evidence;
    struct error err = { 0 };
    struct analysis analysis = {
        .row = head->row,
        .is_of_slowdown = is_of_slowdown(pairing, head),
    };
    bool is_pair = base && profiles_check_alike(&base->profile, &head->profile, &err);
    struct workload workload = is_pair ? workload_of(pairing, head) : evidence->workload;

    workload.is_known_slower &= analysis.is_of_slowdown;
    analysis.ranking = rank_profiles(pairing->arena, is_pair ? &base->profile : NULL,
                                     &head->profile, &workload, &evidence->source);
    if (base && !is_pair)
        strings_note(pairing->arena, &analysis.ranking.notes, "This is the head alone: %s.",
                     err.message);
    else if (!base && (evidence->results.base.count || evidence->base.count))
        strings_note(pairing->arena, &analysis.ranking.notes,
                     "This is the head alone: the base has no such profile.");
    error_clear(&err);
    return analysis;
}

struct explanation explain_evidence(struct arena *arena, const struct evidence *evidence)
{
    struct explanation explanation = { .insights = insights_find(arena, &evidence->results) };
    struct pairing pairing = { .arena = arena, .evidence = evidence };
    struct arena *scratch = &pairing.scratch;
    struct map counterparts = { 0 };
    /* Two profiles given on their own belong together, whatever they are called. */
    bool is_lone_pair =
        evidence->results.head.count == 0 && evidence->base.count == 1 && evidence->head.count == 1;

    if (evidence->base.count) {
        pairing.base = benchmarks_gather(scratch, &evidence->results.base);
        pairing.head = benchmarks_gather(scratch, &evidence->results.head);
    }
    for (size_t i = 0; i < evidence->results.slowdown_count; i++) {
        const struct row *row = evidence->results.slowdowns[i].row;

        map_put(scratch, &pairing.slower, resource_key(scratch, row, row_resource(row)), i);
    }
    for (size_t i = 0; i < evidence->base.count; i++)
        map_put(scratch, &counterparts, pairing_key(scratch, &evidence->base.items[i]), i);
    for (size_t i = 0; i < evidence->head.count; i++) {
        const struct attachment *head = &evidence->head.items[i];
        size_t base = 0;
        bool has_base = is_lone_pair || map_get(&counterparts, pairing_key(scratch, head), &base);

        if (evidence->slowdowns_only && !is_of_slowdown(&pairing, head))
            continue;
        *ARENA_PUSH(arena, explanation.analyses, explanation.analysis_count) =
            analysis_of(&pairing, has_base ? &evidence->base.items[base] : NULL, head);
    }
    explanation_order(&explanation);
    arena_release(scratch);
    return explanation;
}
