/* One profile: the lines that are charged most, after any that is behind most of the run. */
#include <math.h>
#include <stdlib.h>

#include "base/map.h"
#include "explain/targets.h"

/* A line that carries more of the project's cost than this is the trunk, which explains nothing. */
#define TRUNK_SHARE 0.95
/* The cost beneath a line is diffuse when no function has this much of it. */
#define DIFFUSE_SHARE 0.4
/* A line that is itself charged this much of what passes through it calls a library that calls
 * back. */
#define CALLBACK_SHARE 0.25

struct hotspot {
    uint32_t frame;
    double value;
};

struct survey {
    const struct ledger *ledger;
    double *function_values; /* for each frame, what its whole function is charged */
    double own_total;
};

static int compare_hotspots(const void *a, const void *b)
{
    const struct hotspot *left = a;
    const struct hotspot *right = b;

    if (left->value != right->value)
        return left->value > right->value ? -1 : 1;
    return left->frame < right->frame ? -1 : 1;
}

static struct survey survey_of(struct arena *scratch, const struct ledger *ledger)
{
    const struct profile *profile = ledger->profile;
    struct survey survey = { ledger, ARENA_ARRAY(scratch, double, profile->frame_count), 0 };
    double *sums = ARENA_ARRAY(scratch, double, profile->frame_count);
    struct map names = { 0 };

    for (size_t i = 0; i < profile->frame_count; i++) {
        sums[map_intern(scratch, &names, profile->frames[i].function)] += ledger->accounts[i].value;
        survey.own_total += ledger->origins[i] == ORIGIN_OWN ? ledger->accounts[i].value : 0;
    }
    for (size_t i = 0; i < profile->frame_count; i++)
        survey.function_values[i] = sums[map_intern(scratch, &names, profile->frames[i].function)];
    return survey;
}

/* The deepest of the project's lines that more than half of the run passes through. */
static struct hotspot find_majority_line(struct arena *scratch, const struct ledger *ledger)
{
    const struct profile *profile = ledger->profile;
    struct passage {
        double value;
        double height; /* the distance from the leaf, weighted by value */
        size_t last_stack;
    } *passages = ARENA_ARRAY(scratch, struct passage, profile->frame_count);
    struct hotspot best = { NO_FRAME, 0 };

    for (size_t i = 0; i < profile->stack_count; i++) {
        const struct stack *stack = &profile->stacks[i];

        for (size_t at = ledger->blamed[i]; at < stack->depth; at++) {
            struct passage *passage = &passages[stack->frames[at]];

            if (passage->last_stack != i + 1)
                *passage = (struct passage){ passage->value + stack->value,
                                             passage->height + stack->value * (double)at, i + 1 };
        }
    }
    for (uint32_t i = 0; i < profile->frame_count; i++) {
        if (ledger->origins[i] != ORIGIN_OWN || passages[i].value * 2 <= profile->volume)
            continue;
        if (best.frame == NO_FRAME ||
            passages[i].height / passages[i].value < passages[best.frame].height / best.value)
            best = (struct hotspot){ i, passages[i].value };
    }
    return best;
}

/* The nearest frame above `at` that is the project's own and in another function. */
static uint32_t own_caller(const struct ledger *ledger, const struct stack *stack, size_t at)
{
    const struct frame *frames = ledger->profile->frames;
    const char *function = frames[stack->frames[at]].function;

    while (++at < stack->depth)
        if (ledger->origins[stack->frames[at]] == ORIGIN_OWN &&
            !text_equal(frames[stack->frames[at]].function, function))
            return stack->frames[at];
    return NO_FRAME;
}

/*
 * Some line near `main` is behind most of any run. It is the better answer than the lines beneath
 * it only if many callers meet in it, or if no one function beneath it stands out.
 */
static bool explains_more(const struct survey *survey, const struct hotspot *line)
{
    const struct ledger *ledger = survey->ledger;
    const struct profile *profile = ledger->profile;
    uint32_t first_caller = NO_FRAME;
    double largest_beneath = 0;

    for (size_t i = 0; i < profile->stack_count; i++) {
        const struct stack *stack = &profile->stacks[i];
        size_t at = ledger->blamed[i];

        while (at < stack->depth && stack->frames[at] != line->frame)
            at++;
        if (at == stack->depth)
            continue;

        uint32_t caller = own_caller(ledger, stack, at);

        if (first_caller == NO_FRAME)
            first_caller = caller;
        else if (caller != NO_FRAME && !text_equal(profile->frames[caller].function,
                                                   profile->frames[first_caller].function))
            return true;
        largest_beneath =
            fmax(largest_beneath, survey->function_values[stack->frames[ledger->blamed[i]]]);
    }
    return first_caller != NO_FRAME && line->value < TRUNK_SHARE * survey->own_total &&
           largest_beneath < DIFFUSE_SHARE * line->value;
}

static void add_target(struct arena *arena, struct ranking *ranking, const struct hotspot *hotspot,
                       bool passing)
{
    struct target *target = ARENA_PUSH(arena, ranking->targets, ranking->count);

    target->head = hotspot->value * ranking->head.scale;
    target->line_growth = target->head;
    target->share = hotspot->value / ranking->head.ledger.profile->volume;
    target_describe(arena, ranking, &(struct selection){ hotspot->frame, NO_FRAME, passing },
                    target);
}

/* Adds the line behind most of the run, if there is one, and gives its frame. */
static uint32_t add_majority(struct arena *arena, struct arena *scratch, struct ranking *ranking,
                             const struct hotspot *hotspots, size_t count)
{
    const struct ledger *ledger = &ranking->head.ledger;
    struct survey survey = survey_of(scratch, ledger);
    struct hotspot line = find_majority_line(scratch, ledger);
    double charged = line.frame == NO_FRAME ? 0 : ledger->accounts[line.frame].value;

    if (charged > CALLBACK_SHARE * line.value && charged * 2 <= ledger->profile->volume) {
        add_target(arena, ranking, &line, true);
        return line.frame;
    }
    for (size_t i = 0; i < count; i++) {
        if (survey.function_values[hotspots[i].frame] * 2 > ledger->profile->volume) {
            add_target(arena, ranking, &hotspots[i], false);
            return hotspots[i].frame;
        }
    }
    if (line.frame == NO_FRAME || !explains_more(&survey, &line))
        return NO_FRAME;
    add_target(arena, ranking, &line, true);
    return line.frame;
}

void find_hotspots(struct arena *arena, struct ranking *ranking)
{
    const struct ledger *ledger = &ranking->head.ledger;
    struct arena scratch = { 0 };
    struct hotspot *hotspots = ARENA_ARRAY(&scratch, struct hotspot, ledger->profile->frame_count);
    size_t count = 0;

    for (uint32_t i = 0; i < ledger->profile->frame_count; i++)
        if (ledger->accounts[i].value > 0)
            hotspots[count++] = (struct hotspot){ i, ledger->accounts[i].value };
    qsort(hotspots, count, sizeof *hotspots, compare_hotspots);

    uint32_t first = add_majority(arena, &scratch, ranking, hotspots, count);

    for (size_t i = 0; i < count && ranking->count < TARGET_LIMIT; i++)
        if (hotspots[i].frame != first &&
            (i == 0 || hotspots[i].value >= SMALLEST_SHARE * ledger->profile->volume))
            add_target(arena, ranking, &hotspots[i], false);
    arena_release(&scratch);
}
