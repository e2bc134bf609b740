#include "cli/preview.h"

#include <inttypes.h>
#include <math.h>

#include "base/escape.h"
#include "base/key.h"
#include "base/number.h"
#include "base/row_csv.h"
#include "base/row_json.h"
#include "base/table.h"
#include "base/utf8.h"
#include "cli/console.h"

enum { FLUSH_SIZE = 1 << 16, MESSAGE_COLUMNS = 160 };

static bool is_same_benchmark(const struct row *a, const struct row *b)
{
    return text_equal(a->name, b->name) && text_equal(a->runtime, b->runtime) &&
           text_equal(a->source, b->source) && text_equal(a->run->run_id, b->run->run_id);
}

const char *preview_counts(struct arena *arena, const struct rows *rows)
{
    struct arena scratch = { 0 };
    struct map benchmarks = { 0 };
    struct buf key = { 0 };
    size_t failed = 0;

    for (const struct row *row = rows->items; row < rows->items + rows->count; row++) {
        map_intern(&scratch, &benchmarks, KEY_OF(&key, row->source, row->scenario, row->runtime));
        failed += row_is_failure(row);
    }
    buf_release(&key);
    arena_release(&scratch);
    return arena_printf(arena, "%zu row%s of %zu benchmark%s%s", rows->count,
                        text_plural(rows->count), benchmarks.count, text_plural(benchmarks.count),
                        failed ? arena_printf(arena, " (%zu failed)", failed) : "");
}

const char *preview_runs(struct arena *arena, const struct rows *rows)
{
    const struct provenance *run = rows->items[0].run;
    const char *host = rows->items[0].host->label;
    struct map runs = { 0 };
    struct buf key = { 0 };

    for (const struct row *row = rows->items; row < rows->items + rows->count; row++) {
        if (row == rows->items || row->run != row[-1].run) {
            KEY_OF(&key, row->run->run_id);
            map_intern(arena, &runs, key_add_number(&key, row->run->run_attempt));
        }
        if (!text_equal(host, row->host->label))
            host = "several hosts";
    }
    buf_release(&key);
    if (runs.count > 1)
        return arena_printf(arena, "%zu runs on %s", runs.count, host);
    return arena_printf(
        arena, "run %s%s of %s%s%.12s%s on %s", run->run_id,
        run->run_attempt > 1 ? arena_printf(arena, ", attempt %d,", run->run_attempt) : "",
        run->repo, run->sha ? " at " : "", text_or(run->sha, ""), run->dirty ? " (dirty)" : "",
        host);
}

static void add_to_table(struct table *table, const struct row *row, bool starts_benchmark)
{
    struct arena *arena = table->arena;
    bool has_failed = row_is_failure(row);

    table_add(table, starts_benchmark ? row->source : NULL);
    table_add(table, starts_benchmark ? row->name : NULL);
    table_add(table, starts_benchmark ? row->runtime : NULL);
    table_add(table, row->metric);
    if (has_failed)
        table_add_coloured(table, "failed", COLOUR_RED);
    else
        table_add(table, number_with_unit(arena, row->value, row->unit));
    table_add(table, isnan(row->stddev) ? NULL : number_with_unit(arena, row->stddev, row->unit));
    table_add(table, row->n ? arena_printf(arena, "%" PRId64, row->n) : NULL);
    table_add(table, better_name(row->better));
    if (has_failed)
        table_add_remark(table,
                         utf8_shorten(arena, row_failure_message(arena, row), MESSAGE_COLUMNS));
}

static void preview_as_text(struct context *context, const struct rows *rows)
{
    static const char *const headings[] = { "source", "benchmark", "runtime", "metric",
                                            "value",  "stddev",    "n",       "better" };
    struct table table = { .arena = context->arena,
                           .columns = COUNT_OF(headings),
                           .alignment = "llllrrrl",
                           .coloured = console_has_colour() };

    for (size_t i = 0; i < COUNT_OF(headings); i++)
        table_add_coloured(&table, headings[i], COLOUR_BOLD);
    for (const struct row *row = rows->items; row < rows->items + rows->count; row++)
        add_to_table(&table, row, row == rows->items || !is_same_benchmark(row, row - 1));
    table_render(&table, &context->out);
    buf_printf(&context->out, "\nwould store %s as ", preview_counts(context->arena, rows));
    escape_terminal(&context->out, preview_runs(context->arena, rows));
    buf_add_char(&context->out, '\n');
}

bool preview_rows(struct context *context, const struct rows *rows, const char *format,
                  struct error *err)
{
    bool is_csv = text_equal(format, "csv");

    if (text_equal(format, "text")) {
        preview_as_text(context, rows);
        return true;
    }
    if (is_csv)
        row_csv_add_header(&context->out);
    for (size_t i = 0; i < rows->count; i++) {
        (is_csv ? row_csv_add : row_json_add)(&context->out, &rows->items[i]);
        if (context->out.length >= FLUSH_SIZE && !context_flush(context, err))
            return false;
    }
    return true;
}
