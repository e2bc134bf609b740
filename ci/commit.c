#include "ci/commit.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/map.h"

#define DIGITS "0123456789"

int leading_number(const char *text)
{
    if (!text || strspn(text, DIGITS) == 0)
        return 0;

    long long number = strtoll(text, NULL, 10);

    return number <= INT_MAX ? (int)number : 0;
}

int member_number(const cJSON *object, const char *key)
{
    int64_t number = json_integer(object, key, 0);

    return number > 0 && number <= INT_MAX ? (int)number : 0;
}

/* A squash ends its subject with "(#12)" on GitHub, and often with "(!12)" on GitLab. */
static int squashed_pr(const char *subject)
{
    const char *open = strrchr(subject, '(');

    if (!open || (open[1] != '#' && open[1] != '!'))
        return 0;
    return text_equal(open + 2 + strspn(open + 2, DIGITS), ")") ? leading_number(open + 2) : 0;
}

/* GitLab ends the message with "See merge request group/project!12". */
static int referenced_pr(struct arena *arena, const struct strings *lines)
{
    for (size_t i = lines->count; i > 1; i--) {
        const char *rest = text_after(text_trim(arena, lines->items[i - 1]), "See merge request ");
        const char *mark = rest ? strrchr(rest, '!') : NULL;

        if (mark)
            return leading_number(mark + 1);
    }
    return 0;
}

void commit_read_message(struct arena *arena, const char *message, struct commit *commit)
{
    struct strings lines = text_split(arena, text_trim(arena, text_or(message, "")), '\n');
    const char *subject = text_trim(arena, lines.items[0]);

    commit->subject = subject;
    commit->merged_pr = leading_number(
        text_or(text_after(subject, "Merge pull request #"), text_after(subject, "Merged PR ")));
    if (!commit->merged_pr)
        commit->merged_pr = referenced_pr(arena, &lines);
    if (!commit->merged_pr)
        commit->merged_pr = squashed_pr(subject);
}

void commits_order(struct arena *arena, struct commits *commits)
{
    struct arena scratch = { 0 };
    struct map places = { 0 };
    size_t *children_left = ARENA_ARRAY(&scratch, size_t, commits->count);
    size_t *ready = ARENA_ARRAY(&scratch, size_t, commits->count);
    struct commits ordered = { 0 };
    size_t parent;

    for (size_t i = 0; i < commits->count; i++)
        map_put(&scratch, &places, commits->items[i].sha, i);
    for (size_t i = 0; i < commits->count; i++)
        for (size_t p = 0; p < commits->items[i].parents.count; p++)
            if (map_get(&places, commits->items[i].parents.items[p], &parent))
                children_left[parent]++;
    /* A commit that is passed over for a child still to come follows its last child. */
    for (size_t i = 0; i < commits->count; i++) {
        size_t ready_count = 0;

        if (children_left[i] == 0)
            ready[ready_count++] = i;
        while (ready_count > 0) {
            const struct commit *next = &commits->items[ready[--ready_count]];

            *ARENA_PUSH(arena, ordered.items, ordered.count) = *next;
            for (size_t p = 0; p < next->parents.count; p++)
                if (map_get(&places, next->parents.items[p], &parent) &&
                    --children_left[parent] == 0 && parent < i)
                    ready[ready_count++] = parent;
        }
    }
    *commits = ordered;
    arena_release(&scratch);
}
