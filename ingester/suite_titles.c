#include "ingester/suite_titles.h"

#include "base/key.h"

/* Where a report has no title, the others' may be only what the script printed last. */
static bool needs_titles(const struct row *rows, const struct span *spans, size_t count)
{
    struct arena scratch = { 0 };
    const char **titles = ARENA_ARRAY(&scratch, const char *, count);
    struct map benchmarks = { 0 };
    bool is_shared = false;
    size_t titled = 0;

    for (; titled < count && spans[titled].report.title; titled++) {
        const struct row *row = &rows[spans[titled].first];
        const char **first = &titles[KEY_INTERN(&scratch, &benchmarks, row->name, row->runtime)];

        *first = text_or(*first, spans[titled].report.title);
        is_shared |= !text_equal(*first, spans[titled].report.title);
    }
    arena_release(&scratch);
    return is_shared && titled == count;
}

static void add_title(struct arena *arena, struct row *rows, struct span *span)
{
    const char *plain = rows[span->first].name;
    const char *name = arena_printf(arena, "%s/%s", span->report.title, plain);

    span->former.name = text_or(span->former.name, plain);
    for (size_t i = 0; i < span->count; i++)
        rows[span->first + i].name = name;
}

void suite_titles_apply(struct ingestion *ingestion)
{
    struct row *rows = ingestion->out->rows.items;
    struct span *spans = ingestion->spans.items;

    for (size_t first = 0, end = 0; first < ingestion->spans.count; first = end) {
        while (end < ingestion->spans.count && spans[end].document == spans[first].document)
            end++;
        if (!spans[first].report.title || !needs_titles(rows, spans + first, end - first))
            continue;
        for (size_t i = first; i < end; i++)
            add_title(ingestion->arena, rows, &spans[i]);
    }
}
