/*
 * An edit keeps lines in order, so they are aligned as a diff aligns text, by how alike they cost.
 */
#include "explain/line_matching.h"

#include <math.h>
#include <stdlib.h>

/* Alignment is quadratic. A function with more sampled lines is matched by line number alone. */
enum { ALIGNED_LINE_LIMIT = 300 };

static int compare_lines(const void *a, const void *b)
{
    const struct sampled_line *left = a;
    const struct sampled_line *right = b;

    if (left->line != right->line)
        return left->line < right->line ? -1 : 1;
    return (left->id > right->id) - (left->id < right->id);
}

/* The cost that two lines have in common, discounted for each sign that they are not the same. */
static double likeness(const struct sampled_line *base, const struct sampled_line *head)
{
    double smaller = fmin(base->value, head->value);

    if (smaller <= 0 || !base->line != !head->line)
        return 0;

    double closeness = smaller / fmax(base->value, head->value);

    if (base->callee != head->callee && base->line != head->line && closeness < 0.25)
        return 0;
    /* Closeness only breaks ties, or noise would be enough to pair each line with its neighbour. */
    return smaller * (1 + 0.25 * closeness) * (base->callee == head->callee ? 1 : 0.25) *
           (base->line == head->line ? 1.25 : 1);
}

static void match_by_number(const struct sampled_lines *base, const struct sampled_lines *head,
                            const struct sampled_line **matches)
{
    for (size_t b = 0, h = 0; b < base->count && h < head->count;) {
        if (base->items[b].line == head->items[h].line)
            matches[h++] = &base->items[b++];
        else if (base->items[b].line < head->items[h].line)
            b++;
        else
            h++;
    }
}

static void align(const struct sampled_lines *base, const struct sampled_lines *head,
                  const struct sampled_line **matches)
{
    struct arena scratch = { 0 };
    size_t width = head->count + 1;
    /* best[b * width + h] is the most likeness among the lines from b and from h onward. */
    double *best = ARENA_ARRAY(&scratch, double, (base->count + 1) * width);

    for (size_t b = base->count; b-- > 0;) {
        for (size_t h = head->count; h-- > 0;) {
            double *cell = &best[b * width + h];

            *cell = fmax(likeness(&base->items[b], &head->items[h]) + cell[width + 1],
                         fmax(cell[width], cell[1]));
        }
    }
    for (size_t b = 0, h = 0; b < base->count && h < head->count;) {
        const double *cell = &best[b * width + h];

        if (*cell == cell[width])
            b++;
        else if (*cell == cell[1])
            h++;
        else
            matches[h++] = &base->items[b++];
    }
    arena_release(&scratch);
}

const struct sampled_line **match_lines(struct arena *arena, struct sampled_lines *base,
                                        struct sampled_lines *head)
{
    const struct sampled_line **matches =
        ARENA_ARRAY(arena, const struct sampled_line *, head->count);

    if (base->count == 0 || head->count == 0)
        return matches;
    qsort(base->items, base->count, sizeof *base->items, compare_lines);
    qsort(head->items, head->count, sizeof *head->items, compare_lines);
    if (base->count > ALIGNED_LINE_LIMIT || head->count > ALIGNED_LINE_LIMIT)
        match_by_number(base, head, matches);
    else
        align(base, head, matches);
    return matches;
}
