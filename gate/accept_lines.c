#include "gate/accept_lines.h"

#include <math.h>

#include "base/accept_line.h"
#include "base/key.h"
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

/* The benchmarks, as patterns, that were compared on some runtime and host. */
static struct map compared_benchmarks(struct arena *arena, const struct verdict *verdict)
{
    struct map compared = { 0 };

    for (size_t i = 0; i < verdict->count; i++)
        if (!isnan(verdict->results[i].finding.base) && !isnan(verdict->results[i].finding.head))
            map_intern(arena, &compared, text_as_pattern(arena, verdict->results[i].row->name));
    return compared;
}

/* A line names no metric, so it takes the largest ratio among those that it stands for. */
static struct acceptances merged(struct arena *arena, const struct acceptances *all,
                                 const char *scenario)
{
    struct acceptances each = { ARENA_ARRAY(arena, struct acceptance, all->count), 0 };
    struct map places = { 0 };

    for (size_t i = 0; i < all->count; i++) {
        struct acceptance one = all->items[i];

        one.scenario = text_or(scenario, one.scenario);

        size_t place = KEY_INTERN(arena, &places, one.scenario, text_or(one.runtime, ""),
                                  text_or(one.host, ""));

        if (place == each.count)
            each.items[each.count++] = one;
        each.items[place].max_ratio = fmax(each.items[place].max_ratio, one.max_ratio);
    }
    return each;
}

/* An absence names its job where other jobs still compare the benchmark. */
static void add_lines(struct arena *arena, const struct acceptances *needed, bool of_absence,
                      const struct map *compared, struct strings *lines)
{
    struct acceptances all = { 0 };

    for (size_t i = 0; i < needed->count; i++) {
        struct acceptance one = needed->items[i];

        if ((one.max_ratio == RATIO_OF_ABSENCE) != of_absence)
            continue;
        if (!of_absence || !map_get(compared, one.scenario, NULL))
            one.runtime = NULL;
        one.reason = "intended";
        *ARENA_PUSH(arena, all.items, all.count) = one;
    }

    struct acceptances each = merged(arena, &all, NULL);

    if (each.count > MOST_LINES)
        each = merged(arena, &all, "*");
    for (size_t i = 0; i < each.count; i++)
        strings_add(arena, lines, accept_line_write(arena, &each.items[i]));
}

const char *verdict_accept_lines(struct arena *arena, const struct verdict *verdict)
{
    struct strings lines = { 0 };

    if (verdict->outcome != OUTCOME_FAIL && verdict->outcome != OUTCOME_INCONCLUSIVE)
        return NULL;

    struct acceptances needed = needed_by(arena, verdict);
    struct map compared = compared_benchmarks(arena, verdict);

    add_lines(arena, &needed, false, &compared, &lines);
    add_lines(arena, &needed, true, &compared, &lines);
    return lines.count ? strings_join(arena, &lines, "\n") : NULL;
}
