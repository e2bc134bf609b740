#include "cli/pairing.h"

#include "cli/console.h"

const struct progress console_display = { console_step, console_update, console_warning };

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

    if (turns->commands[SIDE_HEAD].name)
        return result->end == TURNS_OUT_OF_ROUNDS ? "run again, or raise the suite's max_rounds"
                                                  : "run again, or raise the suite's time_limit";
    if (result->end == TURNS_OUT_OF_ROUNDS)
        return "run again with a higher --max-rounds";
    return is_wall ? "run again with a higher --time-limit or, if the commands only compute, "
                     "with --measure cpu"
                   : "run again with a higher --time-limit";
}

struct round_judge pairing_judge(struct comparison *comparison)
{
    return (struct round_judge){ comparison, add_round, is_settled };
}

struct verdict pairing_verdict(struct arena *arena, const struct comparison *comparison,
                               const struct turns *turns, const struct turns_result *result)
{
    struct verdict verdict = comparison_verdict(comparison);
    struct strings notes = result->notes;

    for (size_t i = 0; i < verdict.notes.count; i++)
        strings_add(arena, &notes, verdict.notes.items[i]);
    verdict.notes = notes;
    if (verdict.outcome == OUTCOME_INCONCLUSIVE && result->end != TURNS_SETTLED &&
        (result->rounds == 0 || verdict_counting(&verdict, STATUS_SUSPECT)))
        verdict.next_step = advice_at_limit(turns, result);
    return verdict;
}
