#include "gate/conclusion.h"

#include "gate/failures.h"
#include "gate/missing.h"
#include "gate/next_step.h"
#include "gate/remarks.h"
#include "gate/renames.h"

struct series_set series_to_judge(struct arena *arena, const struct gate_input *input)
{
    struct map failed = failures_find(arena, input);
    struct series_set set = series_collect_except(arena, input->head, &failed);

    series_find_past(arena, &set, input->base, input->head, input->policy);
    series_choose_gated(arena, &set, input->policy);
    return set;
}

static void name_base(struct arena *arena, const struct gate_input *input, struct verdict *verdict)
{
    const struct strings *ancestors = &input->ancestors;
    /* A baseline that went by time may end at a commit that is not among them. */
    size_t count =
        strings_contain(ancestors, verdict->base.sha) ? ancestors->count : ancestors->count > 0;

    for (size_t i = 0; input->base_sha && verdict->base.sha && i < count &&
                       !text_equal(ancestors->items[i], verdict->base.sha);
         i++)
        strings_add(arena, &verdict->unmeasured, ancestors->items[i]);
    verdict->base.sha = text_or(input->base_sha, verdict->base.sha);
    for (size_t i = 0; i < input->notes.count; i++)
        strings_add(arena, &verdict->notes, input->notes.items[i]);
}

/* No series in common, no likely rename, and not even as many series. */
static bool looks_like_another_suite(const struct series_set *set, const struct verdict *verdict)
{
    size_t gone = verdict_counting(verdict, STATUS_MISSING);
    size_t added = verdict_counting(verdict, STATUS_NEW);

    for (size_t i = 0; i < set->count; i++)
        if (set->items[i].near_miss)
            return false;
    return !verdict->aliases && gone && added && gone != added && gone + added == verdict->count;
}

void verdict_conclude(struct arena *arena, const struct gate_input *input,
                      const struct series_set *set, struct verdict *verdict)
{
    name_base(arena, input, verdict);
    failures_add(arena, input, verdict);
    missing_add(arena, input, set, verdict);
    verdict->aliases = renames_suggest(arena, verdict);
    verdict->is_unrelated = input->is_of_files && looks_like_another_suite(set, verdict);
    verdict_finish(verdict);
    verdict->nothing_to_gate = series_with_nothing_to_gate(arena, set, input->policy);
    verdict->next_step = next_step_for(arena, input, verdict);
    if (verdict->outcome == OUTCOME_NO_BASELINE && input->predates_history) {
        verdict->outcome = OUTCOME_INCONCLUSIVE;
        verdict->next_step =
            "this change starts before the base branch's first results: merge that "
            "branch into it, or rebase, and measure again";
    }
    remarks_add(arena, set, input->policy, verdict);
    policy_check_use(arena, input->policy, input->base, input->head, &verdict->warnings);
    acceptances_check_use(arena, &input->acceptances, input->base, input->head, &verdict->warnings);
}
