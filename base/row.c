#include "base/row.h"

#include <math.h>
#include <string.h>

#include "base/json.h"
#include "base/metric.h"

struct row *rows_add(struct arena *arena, struct rows *rows, const struct row *row)
{
    struct row *added = ARENA_PUSH(arena, rows->items, rows->count);

    *added = *row;
    return added;
}

bool row_is_failure(const struct row *row)
{
    return strcmp(row->metric, METRIC_ERROR) == 0 && row->value != 0;
}

const cJSON *row_meta(struct arena *arena, const struct row *row)
{
    struct error ignored = { 0 };
    const cJSON *meta = NULL;

    if (row->meta && !json_parse(arena, row->meta, strlen(row->meta), &meta, &ignored))
        error_clear(&ignored);
    return meta;
}

const char *row_failure_message(struct arena *arena, const struct row *row)
{
    return text_or(json_string(row_meta(arena, row), "error"), "the harness gave no message");
}

double row_clock_resolution(const struct row *row)
{
    if (!row->meta || !strstr(row->meta, "tick_ns"))
        return 0;

    struct arena scratch = { 0 };
    struct unit unit = unit_lookup(row->unit);
    double ns = fmax(json_number(row_meta(&scratch, row), "tick_ns"), 0);

    arena_release(&scratch);
    return unit.kind == UNIT_TIME ? ns / unit.scale : 0;
}

/* Release 1.0.0 kept no digits, but a table's size of whole kilobytes was likely printed as such.
 */
static double unstated_step(const struct row *row)
{
    double step = 0;

    if (!row->meta || !strstr(row->meta, "benchmarkdotnet-markdown") ||
        !text_equal(row->unit, "bytes"))
        return 0;
    for (int bits = 10; bits <= 30 && row->value > 0 && fmod(row->value, exp2(bits)) == 0;
         bits += 10)
        step = exp2(bits);
    return step;
}

double row_resolution(const struct row *row)
{
    struct arena scratch = { 0 };
    double step = row->meta && strstr(row->meta, META_ROUNDED_TO)
                      ? json_number(row_meta(&scratch, row), META_ROUNDED_TO)
                      : unstated_step(row);

    arena_release(&scratch);
    return fmax(step, row_clock_resolution(row));
}

const char *meta_with(struct arena *arena, const char *meta, const char *key, const char *encoded)
{
    if (!meta || !strchr(meta, '"'))
        return arena_printf(arena, "{\"%s\":%s}", key, encoded);
    return arena_printf(arena, "%.*s,\"%s\":%s}", (int)(strrchr(meta, '}') - meta), meta, key,
                        encoded);
}

const char *better_name(enum better better)
{
    return better == BETTER_LOWER ? "lower" : better == BETTER_HIGHER ? "higher" : NULL;
}

bool better_parse(const char *text, enum better *out)
{
    *out = text_equal_fold(text, "lower")    ? BETTER_LOWER
           : text_equal_fold(text, "higher") ? BETTER_HIGHER
                                             : BETTER_NONE;
    return *out != BETTER_NONE || text_is_empty(text);
}

bool provenance_is_baseline(const struct provenance *run)
{
    return !run->dirty && run->pr == 0 && !text_starts_with(run->event, "pull_request") &&
           !text_equal(run->event, "merge_group");
}
