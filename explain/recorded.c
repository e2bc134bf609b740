#include "explain/recorded.h"

#include "base/metric.h"
#include "explain/leads.h"
#include "explain/resource.h"

static void weigh(struct arena *arena, const struct ownership *ownership, struct recorded *recorded)
{
    const struct profile *profile = &recorded->profile;
    const enum origin *origins = origins_of(arena, profile, ownership);
    double with_lines = 0;

    for (size_t i = 0; i < profile->stack_count; i++) {
        const struct stack *stack = &profile->stacks[i];
        size_t depth = 0;

        while (depth < stack->depth && origins[stack->frames[depth]] != ORIGIN_OWN)
            depth++;
        if (depth == stack->depth)
            continue;
        recorded->own_cost += stack->value;
        with_lines += profile->frames[stack->frames[depth]].line ? stack->value : 0;
    }
    recorded->has_lines = with_lines > recorded->own_cost / 2;
}

bool recorded_choose(struct arena *arena, const struct strings *files, const char *sample_type,
                     const struct ownership *ownership, struct recorded *out, struct error *err)
{
    const char *chosen = NULL;
    double most = 0;
    bool has_read_any = false;

    for (size_t i = 0; i < files->count; i++) {
        struct arena scratch = { 0 };
        struct recorded one = { 0 };

        error_clear(err);
        if (profile_load(&scratch, files->items[i], NULL, sample_type, &one.profile, err)) {
            has_read_any = true;
            weigh(&scratch, ownership, &one);
        }
        if (one.own_cost > most) {
            chosen = files->items[i];
            most = one.own_cost;
        }
        arena_release(&scratch);
    }
    if (!has_read_any && files->count)
        return false;
    error_clear(err);
    if (!chosen) {
        error_record(err, ERROR_INPUT, "the profile has no samples in the project's own code");
        return error_hint(err, "an interpreter other than Node needs a profiler of its own");
    }
    *out = (struct recorded){ 0 };
    if (!profile_load(arena, chosen, NULL, sample_type, &out->profile, err))
        return false;
    weigh(arena, ownership, out);
    return true;
}

/*
 * A harness that runs for a set time gives both profiles the same total, so each is scaled to what
 * an operation cost. Among other benchmarks that cannot be done, but the line's share still grows.
 */
static struct workload workload_of(const struct recorded_pair *pair)
{
    struct unit unit = unit_lookup(pair->row->unit);
    const struct profile *head = &pair->sides[HEAD].profile;
    struct workload workload = { .is_known_slower = pair->is_alone };
    double base_cost = pair->values[BASE] * unit.scale;
    double head_cost = pair->values[HEAD] * unit.scale;

    if (!pair->is_alone || (profile_is_exact(head) && unit.kind == UNIT_OTHER) ||
        !(base_cost > SMALLEST_COST && head_cost > SMALLEST_COST))
        return workload;
    workload.basis = BASIS_MEASURED;
    workload.base = unit.kind == UNIT_RATE ? 1e9 / base_cost : base_cost;
    workload.head = unit.kind == UNIT_RATE ? 1e9 / head_cost : head_cost;
    workload.unit = unit.kind == UNIT_RATE ? "ns" : unit.base;
    return workload;
}

bool recorded_add_leads(struct arena *arena, const struct recorded_pair *pair,
                        const struct source_hints *source, struct strings *leads, struct error *err)
{
    const struct profile *base = &pair->sides[BASE].profile;
    const struct profile *head = &pair->sides[HEAD].profile;

    if (base->stack_count == 0)
        return error_set(err, ERROR_INPUT, "the base left no profile");
    if (!profiles_check_alike(base, head, err))
        return false;
    if (profile_resource(head) != row_resource(pair->row))
        return error_set(err, ERROR_INPUT, "a %s profile says nothing about %s", head->kind,
                         pair->row->metric);

    struct workload workload = workload_of(pair);
    struct ranking ranking = rank_profiles(arena, base, head, &workload, source);

    leads_add_ranking(arena, &ranking, leads);
    if (!pair->is_alone)
        strings_note(arena, leads,
                     "The whole suite was profiled; with \"only\", this benchmark would be alone.");
    return true;
}
