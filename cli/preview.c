#include "cli/preview.h"

#include <inttypes.h>
#include <math.h>

#include "base/key.h"
#include "base/number.h"
#include "base/row_csv.h"
#include "base/row_json.h"
#include "base/utf8.h"
#include "cli/print.h"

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
        if (row == rows->items || row->scenario != row[-1].scenario ||
            row->runtime != row[-1].runtime || row->source != row[-1].source)
            map_intern(&scratch, &benchmarks,
                       KEY_OF(&key, row->source, row->scenario, row->runtime));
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

static void add_preview(struct node *line, const struct row *row, bool starts_benchmark)
{
    struct arena *arena = line->document->arena;
    bool has_failed = row_is_failure(row);

    add_cell(line, starts_benchmark ? row->source : NULL);
    add_cell(line, starts_benchmark ? row->name : NULL);
    add_cell(line, starts_benchmark ? row->runtime : NULL);
    add_cell(line, row->metric);
    if (has_failed)
        add_cell(line, "failed")->tone = TONE_BAD;
    else
        add_cell(line, number_with_unit(arena, row->value, row->unit));
    add_cell(line, isnan(row->stddev) ? NULL : number_with_unit(arena, row->stddev, row->unit));
    add_cell(line, row->n ? arena_printf(arena, "%" PRId64, row->n) : NULL);
    add_cell(line, better_name(row->better));
    if (has_failed)
        add_fact(line, NULL, utf8_shorten(arena, row_failure_message(arena, row), MESSAGE_COLUMNS));
}

static void preview_as_text(struct context *context, const struct rows *rows)
{
    static const struct table_column columns[] = {
        { .heading = "source" },    { .heading = "benchmark" },     { .heading = "runtime" },
        { .heading = "metric" },    { "value", .is_number = true }, { "stddev", .is_number = true },
        { "n", .is_number = true }, { .heading = "better" },
    };
    struct node *root = document_new(context->arena, NULL);
    struct node *table = add_table(root, columns, COUNT_OF(columns));

    for (const struct row *row = rows->items; row < rows->items + rows->count; row++)
        add_preview(add_row(table), row, row == rows->items || !is_same_benchmark(row, row - 1));
    add_sentence(root, "would store %s as %s", preview_counts(context->arena, rows),
                 preview_runs(context->arena, rows));
    print_document(root, "text", &context->out);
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
