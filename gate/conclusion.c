#include "gate/conclusion.h"

#include "gate/coverage.h"
#include "gate/next_step.h"
#include "gate/remarks.h"

struct series_set series_to_judge(struct arena *arena, const struct gate_input *input)
{
    struct series_set set = series_collect(arena, input->head);

    series_find_past(arena, &set, input->base, input->policy);
    series_choose_gated(arena, &set, input->policy);
    return set;
}

static void name_base(struct arena *arena, const struct gate_input *input, struct verdict *verdict)
{
    const struct strings *ancestors = &input->ancestors;

    if (input->base_sha && strings_contain(ancestors, verdict->base.sha))
        for (size_t i = 0; !text_equal(ancestors->items[i], verdict->base.sha); i++)
            strings_add(arena, &verdict->unmeasured, ancestors->items[i]);
    verdict->base.sha = text_or(input->base_sha, verdict->base.sha);
    for (size_t i = 0; i < input->notes.count; i++)
        strings_add(arena, &verdict->notes, input->notes.items[i]);
}

void verdict_conclude(struct arena *arena, const struct gate_input *input,
                      const struct series_set *set, struct verdict *verdict)
{
    name_base(arena, input, verdict);
    coverage_add_failures(arena, input, verdict);
    coverage_add_missing(arena, input, verdict);
    verdict_finish(verdict);
    verdict->next_step = next_step_for(arena, verdict, input->is_stored);
    remarks_add(arena, set, input->policy, verdict);
    policy_check_use(arena, input->policy, input->base, input->head, &verdict->warnings);
}
