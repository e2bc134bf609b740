#include "explain/totals.h"
#include "base/key.h"

#include <math.h>
#include <stdlib.h>

static int compare_totals(const void *a, const void *b)
{
    const struct total *left = a;
    const struct total *right = b;

    if (fabs(left->flat) != fabs(right->flat))
        return fabs(left->flat) > fabs(right->flat) ? -1 : 1;
    if (fabs(left->cumulative) != fabs(right->cumulative))
        return fabs(left->cumulative) > fabs(right->cumulative) ? -1 : 1;
    return left->frame < right->frame ? -1 : 1;
}

struct totals profile_totals(struct arena *arena, const struct profile *profile,
                             enum grouping grouping)
{
    struct arena scratch = { 0 };
    struct totals totals = { ARENA_ARRAY(arena, struct total, profile->frame_count), 0 };
    size_t *groups = ARENA_ARRAY(&scratch, size_t, profile->frame_count);
    size_t *last_stacks = ARENA_ARRAY(&scratch, size_t, profile->frame_count);
    struct map keys = { 0 };
    struct buf key = { 0 };

    for (size_t i = 0; i < profile->frame_count; i++) {
        const struct frame *frame = &profile->frames[i];

        KEY_OF(&key, frame->function);
        if (grouping == BY_LINE) {
            key_add_text(&key, text_or(frame->file, ""));
            key_add_number(&key, frame->line);
        }
        groups[i] = map_intern(&scratch, &keys, key.data);
        if (!totals.items[groups[i]].frame)
            totals.items[groups[i]].frame = frame;
    }
    buf_release(&key);
    for (size_t i = 0; i < profile->stack_count; i++) {
        const struct stack *stack = &profile->stacks[i];

        totals.items[groups[stack->frames[0]]].flat += stack->value;
        for (size_t at = 0; at < stack->depth; at++) {
            size_t group = groups[stack->frames[at]];

            if (last_stacks[group] != i + 1)
                totals.items[group].cumulative += stack->value;
            last_stacks[group] = i + 1;
        }
    }
    for (size_t i = 0; i < keys.count; i++)
        if (totals.items[i].flat != 0 || totals.items[i].cumulative != 0)
            totals.items[totals.count++] = totals.items[i];
    qsort(totals.items, totals.count, sizeof *totals.items, compare_totals);
    arena_release(&scratch);
    return totals;
}
