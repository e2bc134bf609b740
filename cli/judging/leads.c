#include "cli/judging/leads.h"

#include "base/metric.h"
#include "cli/console.h"
#include "cli/profiles.h"

enum { INSIGHTS_A_RESULT = 3 };

/* What was found about one benchmark. */
struct clues {
    const struct study *time;
    const struct study *memory;
    struct strings insights; /* emptied once a result has taken them */
};

struct casebook {
    struct arena *arena;
    struct map indexes;
    struct clues *clues;
    size_t count;
};

static struct clues *clues_of(struct casebook *book, const struct row *row)
{
    size_t index = map_intern(book->arena, &book->indexes, benchmark_key(book->arena, row));

    return index == book->count ? ARENA_PUSH(book->arena, book->clues, book->count)
                                : &book->clues[index];
}

static void sort_findings(struct casebook *book, const struct explanation *explanation)
{
    for (size_t i = 0; i < explanation->study_count; i++) {
        const struct study *study = &explanation->studies[i];

        if (!study->is_of_slowdown || !study->ranking.base.ledger.profile)
            continue;

        struct clues *clues = clues_of(book, study->row);
        const struct study **place = text_equal(study->ranking.head.ledger.profile->unit, "bytes")
                                         ? &clues->memory
                                         : &clues->time;

        if (!*place)
            *place = study;
    }
    for (size_t i = 0; i < explanation->insights.count; i++) {
        const struct insight *insight = &explanation->insights.items[i];

        /* The verdict's own line already gives the change and the number of samples. */
        if (!insight->is_of_slowdown || insight->kind == INSIGHT_SLOWER ||
            insight->kind == INSIGHT_FEW_SAMPLES)
            continue;

        struct strings *insights = &clues_of(book, insight->row)->insights;

        if (insights->count < INSIGHTS_A_RESULT)
            strings_add(book->arena, insights, insight_sentence(book->arena, insight));
    }
}

/* The profile of what the result measures, unless only the other one names a line. */
static const struct study *study_for(const struct clues *clues, const struct row *row)
{
    bool is_memory = unit_lookup(row->unit).kind == UNIT_SIZE;
    const struct study *fitting = is_memory ? clues->memory : clues->time;
    const struct study *other = is_memory ? clues->time : clues->memory;

    if (fitting && fitting->ranking.count)
        return fitting;
    return other && other->ranking.count ? other : fitting;
}

static void add_leads(struct arena *arena, struct clues *clues, struct result *result)
{
    const struct study *study = study_for(clues, result->row);

    if (study && study->ranking.count) {
        const struct target *target = study->ranking.targets;

        strings_note(arena, &result->leads, "A lead, not proof of cause: %s",
                     target_sentence(arena, &study->ranking, target));
        if (target->path_depth > 1)
            strings_note(arena, &result->leads, "Path: %s", target_path_text(arena, target));
    } else if (study) {
        strings_note(arena, &result->leads, "No line of the %s profile grew beyond sampling noise.",
                     study->ranking.head.ledger.profile->kind);
    }
    for (size_t i = 0; i < clues->insights.count; i++)
        strings_add(arena, &result->leads, clues->insights.items[i]);
    clues->insights.count = 0;
}

void leads_fill(struct context *context, struct judgement *judgement)
{
    struct verdict *verdict = &judgement->verdict;
    struct casebook book = { .arena = context->arena };
    struct evidence evidence = { .slowdowns_only = true };
    struct error err = { 0 };

    if (verdict->by_status[STATUS_REGRESSED] + verdict->by_status[STATUS_SUSPECT] == 0)
        return;
    if (!gather_evidence(context, judgement, &context->operands, &evidence, &err) ||
        !profiles_configure(context, &evidence.ownership, &err)) {
        console_warning("the report goes without profiles: %s", err.message);
        error_clear(&err);
        evidence.head.count = 0;
    }

    struct explanation explanation = explain_evidence(context->arena, &evidence);

    sort_findings(&book, &explanation);
    for (size_t i = 0; i < verdict->count; i++)
        if (result_is_slowdown(&verdict->results[i]))
            add_leads(context->arena, clues_of(&book, verdict->results[i].row),
                      &verdict->results[i]);
}
