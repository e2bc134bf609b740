#include "cli/history_reading.h"

#include <string.h>

#include "base/formerly.h"
#include "gate/continuity.h"
#include "gate/runs.h"

static bool has_former_names(const struct rows *rows)
{
    for (size_t i = 0; i < rows->count; i++)
        if (row_has_formerly(&rows->items[i]))
            return true;
    return false;
}

/* A whole name whose rows end before the newest commit may have become part of a longer one. */
static bool may_be_former_name(const struct history_query *query, const struct rows *rows)
{
    const struct strings *ancestors = &query->candidates.ancestors;

    for (size_t i = 0; ancestors->count && i < rows->count; i++)
        if (text_equal(rows->items[i].run->sha, ancestors->items[0]))
            return false;
    return rows->count && query->scenario && !strpbrk(query->scenario, "*?\\");
}

struct runtimes {
    const char *pattern;
    struct strings former;
};

static bool is_of_runtimes(const struct row *row, const void *data)
{
    const struct runtimes *runtimes = data;

    return text_matches(runtimes->pattern, row->runtime) ||
           strings_contain(&runtimes->former, row->runtime);
}

static struct rows of_runtime(struct arena *arena, const struct rows *rows, const char *pattern)
{
    struct runtimes runtimes = { .pattern = pattern };

    for (size_t i = 0; i < rows->count; i++) {
        struct row row = rows->items[i];

        if (text_matches(pattern, row.runtime) && row_take_former_name(arena, &row))
            strings_note(arena, &runtimes.former, "%s", row.runtime);
    }
    return rows_filter(arena, rows, is_of_runtimes, &runtimes);
}

bool history_read_with_former_names(struct store *store, struct arena *arena,
                                    const struct history_query *query, struct rows *out,
                                    struct error *err)
{
    struct history_query wider = *query;
    struct rows newest = { 0 };

    if (!store_read_history(store, arena, query, out, err))
        return false;
    if (may_be_former_name(query, out)) {
        wider.scenario = arena_printf(arena, "*%s*", query->scenario);
        wider.run_limit = 1;
        if (!store_read_history(store, arena, &wider, &newest, err))
            return false;
    }
    if (!has_former_names(out) && !has_former_names(&newest))
        return true;
    wider = *query;
    wider.scenario = wider.runtime = NULL;
    wider.with_meta = true;
    if (!store_read_history(store, arena, &wider, out, err))
        return false;
    if (query->runtime)
        *out = of_runtime(arena, out, query->runtime);
    return true;
}
