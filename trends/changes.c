#include "trends/changes.h"

#include <stdlib.h>

#include "trends/study.h"

static int compare_changes(const void *left, const void *right)
{
    const struct change *a = left;
    const struct change *b = right;

    if (a->moment != b->moment)
        return a->moment < b->moment ? -1 : 1;
    if (a->member_count != b->member_count)
        return a->member_count > b->member_count ? -1 : 1;
    return (a->trace > b->trace) - (a->trace < b->trace);
}

static void sort_changes(struct changes *changes)
{
    if (changes->count > 1)
        qsort(changes->items, changes->count, sizeof *changes->items, compare_changes);
}

static bool concerns_wanted(const struct change *change, const struct traces *panel,
                            const bool *wanted)
{
    for (size_t i = 0; i < change->member_count; i++)
        if (wanted[change->members[i] - panel->items])
            return true;
    return wanted[change->trace - panel->items];
}

static void survey_panel(struct arena *arena, const struct traces *panel, const bool *wanted,
                         struct survey *survey)
{
    struct shape *shapes = ARENA_ARRAY(arena, struct shape, panel->count);
    struct changes changes = study_panel(arena, panel, shapes);

    for (size_t i = 0; i < changes.count; i++)
        if (concerns_wanted(&changes.items[i], panel, wanted))
            *ARENA_PUSH(arena, survey->changes.items, survey->changes.count) = changes.items[i];
    for (size_t i = 0; i < panel->count; i++) {
        if (!wanted[i])
            continue;
        sort_changes(&shapes[i].changes);
        survey->shapes[survey->traces.count] = shapes[i];
        survey->traces.items[survey->traces.count++] = panel->items[i];
    }
}

struct survey survey_traces(struct arena *arena, const struct traces *traces, const bool *wanted)
{
    struct survey survey = {
        .traces = { ARENA_ARRAY(arena, struct trace, traces->count), 0, traces->moment_count,
                    traces->host_count },
        .shapes = ARENA_ARRAY(arena, struct shape, traces->count),
    };

    for (size_t first = 0, end = 0; first < traces->count; first = end) {
        struct traces panel = *traces;
        bool is_wanted = false;

        panel.items += first;
        for (; end < traces->count && text_equal(traces->items[end].panel, panel.items->panel);
             end++)
            is_wanted |= wanted[end];
        panel.count = end - first;
        if (is_wanted)
            survey_panel(arena, &panel, wanted + first, &survey);
    }
    sort_changes(&survey.changes);
    return survey;
}
