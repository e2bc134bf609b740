#include "cli/pairing.h"

#include "cli/console.h"

static bool add_round(void *comparison, const struct rows *base, const struct rows *head,
                      const struct rows *asked)
{
    return comparison_add(comparison, base, head, asked);
}

static bool is_settled(void *comparison, struct arena *arena, struct rows *undecided)
{
    return comparison_is_settled(comparison, arena, undecided);
}

static const char *advice_at_limit(const struct turns *turns, const struct turns_result *result)
{
    bool is_wall = result->rounds > 0 && turns->commands[SIDE_BASE].measure == MEASURE_WALL;

    if (result->end == TURNS_OUT_OF_ROUNDS)
        return "run again with a higher --max-rounds";
    return is_wall ? "run again with a higher --time-limit or, if the commands only compute, "
                     "with --measure cpu"
                   : "run again with a higher --time-limit";
}

bool pairing_run(struct arena *arena, struct turns *turns, struct comparison *comparison,
                 struct verdict *out, struct error *err)
{
    static const struct progress progress = { console_progress, console_warnings };
    const struct round_judge judge = { comparison, add_round, is_settled };
    struct turns_result result;

    if (!turns_run(arena, turns, &judge, &progress, &result, err))
        return false;
    *out = comparison_verdict(comparison);
    for (size_t i = 0; i < out->notes.count; i++)
        strings_add(arena, &result.notes, out->notes.items[i]);
    out->notes = result.notes;
    out->base.label = turns->commands[SIDE_BASE].text;
    out->head.label = turns->commands[SIDE_HEAD].text;
    if (out->outcome == OUTCOME_INCONCLUSIVE && result.end != TURNS_SETTLED)
        out->next_step = advice_at_limit(turns, &result);
    return true;
}
