#include "gate/accept_lines.h"

#include <math.h>

#include "base/accept_line.h"
#include "gate/to_accept.h"

enum { MOST_LINES = 30 };

static struct acceptances needed_by(struct arena *arena, const struct verdict *verdict)
{
    struct verdict holding = { 0 };

    for (size_t i = 0; i < verdict->count; i++)
        if (!verdict->results[i].warn_only)
            *ARENA_PUSH(arena, holding.results, holding.count) = verdict->results[i];

    struct acceptances needed = verdict_to_accept(arena, &holding, &(struct acceptance){ 0 });

    /* All that is new and nothing to compare it with: the base could not be measured. */
    if (needed.count == 0 && verdict->outcome == OUTCOME_INCONCLUSIVE &&
        verdict->by_status[STATUS_NEW])
        *ARENA_PUSH(arena, needed.items, needed.count) =
            (struct acceptance){ .scenario = "*", .max_ratio = RATIO_OF_ABSENCE };
    return needed;
}

/* A line names no metric or runtime, so it takes the largest ratio among the benchmark's series. */
static void add_lines(struct arena *arena, const struct acceptances *needed, bool of_absence,
                      struct strings *lines)
{
    struct acceptance all = { .scenario = "*", .reason = "intended" };
    struct acceptances each = { ARENA_ARRAY(arena, struct acceptance, needed->count), 0 };
    struct map places = { 0 };

    for (size_t i = 0; i < needed->count; i++) {
        const struct acceptance *one = &needed->items[i];

        if ((one->max_ratio == RATIO_OF_ABSENCE) != of_absence)
            continue;

        size_t place = map_intern(arena, &places, one->scenario);

        if (place == each.count)
            each.items[each.count++] =
                (struct acceptance){ .scenario = one->scenario, .reason = all.reason };
        each.items[place].max_ratio = fmax(each.items[place].max_ratio, one->max_ratio);
        all.max_ratio = fmax(all.max_ratio, one->max_ratio);
    }
    if (each.count > MOST_LINES)
        each = (struct acceptances){ &all, 1 };
    for (size_t i = 0; i < each.count; i++)
        strings_add(arena, lines, accept_line_write(arena, &each.items[i]));
}

const char *verdict_accept_lines(struct arena *arena, const struct verdict *verdict)
{
    struct strings lines = { 0 };

    if (verdict->outcome != OUTCOME_FAIL && verdict->outcome != OUTCOME_INCONCLUSIVE)
        return NULL;

    struct acceptances needed = needed_by(arena, verdict);

    add_lines(arena, &needed, false, &lines);
    add_lines(arena, &needed, true, &lines);
    return lines.count ? strings_join(arena, &lines, "\n") : NULL;
}
