#include "gate/combined.h"

static int gravity(enum outcome outcome)
{
    static const int ranks[] = { [OUTCOME_PASS] = 0,
                                 [OUTCOME_NO_BASELINE] = 1,
                                 [OUTCOME_INCONCLUSIVE] = 2,
                                 [OUTCOME_FAIL] = 3 };

    return ranks[outcome];
}

static void add_texts(struct arena *arena, struct strings *to, const struct strings *from)
{
    for (size_t i = 0; i < from->count; i++)
        strings_note(arena, to, "%s", from->items[i]);
}

static void add_part(struct arena *arena, struct verdict *whole, const struct verdict *part)
{
    for (size_t i = 0; i < part->count; i++)
        *ARENA_PUSH(arena, whole->results, whole->count) = part->results[i];
    for (size_t i = 0; i < part->ungated_count; i++)
        *ARENA_PUSH(arena, whole->ungated, whole->ungated_count) = part->ungated[i];
    add_texts(arena, &whole->absent_jobs, &part->absent_jobs);
    add_texts(arena, &whole->nothing_to_gate, &part->nothing_to_gate);
    add_texts(arena, &whole->notes, &part->notes);
    /* The sides are described by a part that had both. */
    if (whole->base.run_count == 0 && part->base.run_count) {
        whole->base = part->base;
        whole->head = part->head;
    }
    if (whole->head.round_count && part->head.round_count > whole->head.round_count)
        whole->base.round_count = whole->head.round_count = part->head.round_count;
}

static struct strings common_warnings(struct arena *arena, const struct verdict *parts,
                                      size_t count)
{
    struct strings common = { 0 };

    for (size_t i = 0; i < parts[0].warnings.count; i++) {
        size_t agreeing = 0;

        for (size_t part = 0; part < count; part++)
            agreeing += strings_contain(&parts[part].warnings, parts[0].warnings.items[i]);
        if (agreeing == count)
            strings_add(arena, &common, parts[0].warnings.items[i]);
    }
    return common;
}

struct verdict verdict_combine(struct arena *arena, const struct verdict *parts, size_t count)
{
    const struct verdict *worst = parts;

    if (count == 0)
        return (struct verdict){ .outcome = OUTCOME_PASS };
    for (size_t i = 1; i < count; i++)
        if (gravity(parts[i].outcome) > gravity(worst->outcome))
            worst = &parts[i];

    struct verdict whole = *worst;

    whole.results = NULL;
    whole.ungated = NULL;
    whole.count = whole.ungated_count = 0;
    whole.absent_jobs = whole.nothing_to_gate = whole.notes = (struct strings){ 0 };
    for (size_t i = 0; i < count; i++)
        add_part(arena, &whole, &parts[i]);
    whole.warnings = common_warnings(arena, parts, count);
    verdict_finish(&whole);
    whole.outcome = worst->outcome;
    return whole;
}

void verdict_require_base(struct arena *arena, struct verdict *verdict,
                          const struct placed_acceptances *acceptances,
                          const struct provenance *base)
{
    bool is_accepted = verdict->count > 0;

    if (verdict->outcome != OUTCOME_NO_BASELINE)
        return;
    for (size_t i = 0; i < verdict->count && base->sha; i++) {
        struct row on_base = *verdict->results[i].row;

        on_base.run = base;
        is_accepted &= acceptances_of_absence(acceptances, &on_base) != NULL;
    }
    if (!base->sha) {
        verdict->next_step = "commit a change, which is then compared with this first commit";
    } else if (is_accepted) {
        strings_add(arena, &verdict->notes, "a maintainer has accepted that it is not compared");
        verdict->next_step = NULL;
    } else {
        verdict->outcome = OUTCOME_INCONCLUSIVE;
        verdict->next_step =
            "if the base lacks the benchmarks, name their files in benchmark_files; "
            "else mend the base, or accept the pattern \"*\" with the ratio 1";
    }
}
