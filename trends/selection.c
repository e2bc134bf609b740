#include "trends/selection.h"

#include <string.h>

#include "base/map.h"
#include "gate/continuity.h"
#include "gate/runs.h"

enum { MOST_SUGGESTED_NAMES = 8 };

static bool passes_filter(const struct row *row, const void *data)
{
    const struct history_filter *filter = data;

    return provenance_is_baseline(row->run) && selector_matches(&filter->selector, row) &&
           (!filter->host || text_matches(filter->host, text_or(row->host->label, ""))) &&
           (!filter->branch || text_equal(filter->branch, row->run->branch));
}

struct rows history_filtered(struct arena *arena, const struct rows *rows,
                             const struct history_filter *filter)
{
    struct history_filter any_name = { .host = filter->host, .branch = filter->branch };
    struct rows kept = rows_filter(arena, rows, passes_filter, &any_name);

    rows_sort_by_commit(arena, &kept, &(struct strings){ 0 });
    return rows_filter(arena, rows_carried_on(arena, &kept, NULL), passes_filter, filter);
}

static bool renames_benchmarks(const struct policy *policy)
{
    for (size_t i = 0; i < policy->alias_count; i++)
        if (policy->aliases[i].field == ALIAS_NAME)
            return true;
    return false;
}

struct strings scenarios_to_read(struct arena *arena, const char *pattern,
                                 const struct policy *policy)
{
    struct strings patterns = { 0 };

    if (!text_equal(pattern, "*") && !renames_benchmarks(policy)) {
        if (!strpbrk(pattern, "*?\\"))
            strings_add(arena, &patterns, pattern);
        strings_add(arena, &patterns, arena_printf(arena, "*%s*", pattern));
    }
    strings_add(arena, &patterns, NULL);
    return patterns;
}

static bool is_named(struct arena *arena, const struct row *row, const char *pattern, bool loosely)
{
    if (!loosely)
        return text_equal(pattern, row->name) ||
               selector_matches(&(struct selector){ .scenario = pattern }, row);

    const char *part = arena_printf(arena, "*%s*", text_lower(arena, pattern));

    return text_matches(part, text_lower(arena, row->name)) || text_matches(part, row->scenario);
}

const bool *timelines_named(struct arena *arena, const struct timelines *timelines,
                            const char *pattern, bool any_metric)
{
    static const struct {
        bool loosely;
        bool ungated_too;
    } attempts[] = { { false, false }, { false, true }, { true, false }, { true, true } };
    bool *wanted = ARENA_ARRAY(arena, bool, timelines->count);

    for (size_t k = 0; k < COUNT_OF(attempts); k++) {
        bool found = false;

        for (size_t i = 0; i < timelines->count; i++) {
            const struct timeline *timeline = &timelines->items[i];

            wanted[i] = (any_metric || attempts[k].ungated_too ||
                         timeline->treatment.action != ACTION_IGNORE) &&
                        is_named(arena, timeline->row, pattern, attempts[k].loosely);
            found |= wanted[i];
        }
        if (found)
            return wanted;
    }
    return NULL;
}

bool timelines_refuse_pattern(struct arena *arena, const struct timelines *timelines,
                              const char *pattern, struct error *err)
{
    struct strings names = { 0 };
    struct map seen = { 0 };

    for (size_t i = 0; i < timelines->count; i++)
        if (map_intern(arena, &seen, timelines->items[i].row->name) == names.count)
            strings_add(arena, &names, timelines->items[i].row->name);

    const char *closest = text_closest(pattern, &names);
    bool is_cut = names.count > MOST_SUGGESTED_NAMES;

    error_record(err, ERROR_INPUT, "no benchmark matches \"%s\"", pattern);
    if (closest)
        return error_hint(err, "did you mean \"%s\"?", closest);
    names.count = is_cut ? MOST_SUGGESTED_NAMES : names.count;
    return error_hint(err, "there are: %s%s", strings_join(arena, &names, ", "),
                      is_cut ? ", and more; \"benchgate history\" lists them all" : "");
}
