#include <math.h>

#include "base/escape.h"
#include "base/number.h"
#include "base/table.h"
#include "base/timestamp.h"
#include "report/gate/chart.h"
#include "report/gate/report.h"
#include "report/gate/survey.h"

enum { NAME_COLUMNS = 60, SPARKLINE_COLUMNS = 24 };

const struct change *change_at_point(const struct survey *survey, size_t trace, size_t point)
{
    const struct changes *changes = &survey->shapes[trace].changes;

    for (size_t i = 0; i < changes->count; i++)
        if (changes->items[i].at == survey->traces.items[trace].points[point].row)
            return &changes->items[i];
    return NULL;
}

static struct chart chart_of(struct arena *arena, const struct survey *survey, size_t index)
{
    const struct trace *trace = &survey->traces.items[index];
    double *values = ARENA_ARRAY(arena, double, trace->count);
    bool *marked = ARENA_ARRAY(arena, bool, trace->count);

    for (size_t i = 0; i < trace->count; i++) {
        values[i] = trace->points[i].row->value;
        marked[i] = change_at_point(survey, index, i) != NULL;
    }
    return (struct chart){ values, marked, trace->count, trace->row->unit };
}

static void add_change_cell(struct table *table, const struct change *change, const char *before)
{
    if (change)
        table_add_coloured(
            table, arena_printf(table->arena, "%s %s", before, phrase_change(table->arena, change)),
            change->is_worse ? COLOUR_RED : COLOUR_GREEN);
    else
        table_add(table, NULL);
}

static void add_title(struct arena *arena, const struct trace *trace, bool coloured,
                      struct buf *out)
{
    const struct row *row = trace->row;
    struct strings details = { 0 };

    strings_note(arena, &details, "%s, %s, %s", row->source, row->runtime, row->metric);
    if (row->benchmark_version)
        strings_note(arena, &details, "version %s", row->benchmark_version);
    if (trace->treatment.better != BETTER_NONE)
        strings_note(arena, &details, "%s is better", better_name(trace->treatment.better));
    strings_note(arena, &details, "%zu run%s", trace->count, text_plural(trace->count));
    colour_add(out, coloured, COLOUR_BOLD, row->name);
    buf_printf(out, " (%s)\n\n", terminal_text(arena, strings_join(arena, &details, ", ")));
}

static void add_runs(struct arena *arena, const struct survey *survey, size_t index, bool coloured,
                     struct buf *out)
{
    static const char *const headings[] = { "commit", "date", "value", "host", "" };
    const struct trace *trace = &survey->traces.items[index];
    struct table table = { arena, COUNT_OF(headings), "llrll", .coloured = coloured };

    for (size_t i = 0; i < COUNT_OF(headings); i++)
        table_add_coloured(&table, headings[i], COLOUR_DIM);
    for (size_t i = 0; i < trace->count; i++) {
        const struct row *row = trace->points[i].row;
        const struct change *change = change_at_point(survey, index, i);
        struct strings remarks =
            change ? phrase_coincidences(arena, change) : (struct strings){ 0 };

        table_add(&table, phrase_commit(arena, row->run));
        table_add(&table, phrase_day(arena, row->run));
        table_add(&table, number_with_unit(arena, row->value, row->unit));
        table_add(&table, text_or(row->host->label, "-"));
        add_change_cell(&table, change, "▲");
        for (size_t k = 0; k < remarks.count; k++)
            table_add_remark(&table, remarks.items[k]);
    }
    table_render(&table, out);
}

void report_history_text(const struct survey *survey, struct terminal terminal, struct buf *out)
{
    for (size_t i = 0; i < survey->traces.count; i++) {
        struct arena arena = { 0 };
        struct chart chart = chart_of(&arena, survey, i);

        buf_add(out, i ? "\n" : "");
        add_title(&arena, &survey->traces.items[i], terminal.coloured, out);
        chart_draw(&chart, terminal.columns, out);
        buf_add_char(out, '\n');
        add_runs(&arena, survey, i, terminal.coloured, out);
        arena_release(&arena);
    }
}

void report_history_overview(const struct survey *survey, struct terminal terminal, struct buf *out)
{
    static const char *const headings[] = { "series", "runs", "latest", "trend", "last change" };
    struct arena arena = { 0 };
    struct table table = { &arena, COUNT_OF(headings), "lrrll", .coloured = terminal.coloured };
    struct distinctions distinctions = distinctions_of_traces(&survey->traces);

    for (size_t i = 0; i < COUNT_OF(headings); i++)
        table_add_coloured(&table, headings[i], COLOUR_DIM);
    for (size_t i = 0; i < survey->traces.count; i++) {
        const struct row *row = survey->traces.items[i].row;
        const struct changes *changes = &survey->shapes[i].changes;
        const struct change *last = changes->count ? &changes->items[changes->count - 1] : NULL;
        struct chart chart = chart_of(&arena, survey, i);

        table_add(&table, phrase_series(&arena, row, &distinctions, NAME_COLUMNS));
        table_add(&table, arena_printf(&arena, "%zu", chart.count));
        table_add(&table, number_with_unit(&arena, row->value, row->unit));
        table_add(&table, chart_sparkline(&arena, &chart, SPARKLINE_COLUMNS));
        add_change_cell(&table, last, last ? phrase_commit(&arena, last->at->run) : NULL);
    }
    table_render(&table, out);
    arena_release(&arena);
}

static void put_point(struct arena *arena, struct json_writer *json, const struct row *row)
{
    json_open_object(json, NULL);
    json_put_string(json, "sha", row->run->sha);
    json_put_string(json, "run_id", row->run->run_id);
    json_put_number(json, "run_attempt", row->run->run_attempt ? row->run->run_attempt : 1);
    json_put_string(json, "run_at", timestamp_text(arena, row->run->run_at));
    json_put_string(json, "run_url", row->run->run_url);
    json_put_string(json, "host", row->host->label);
    json_put_string(json, "runtime_version", row->runtime_version);
    json_put_number(json, "value", row->value);
    json_put_number(json, "stddev", row->stddev);
    json_put_number(json, "n", row->n ? (double)row->n : NAN);
    json_close_object(json);
}

static void put_series(struct json_writer *json, const struct trace *trace,
                       const struct changes *changes)
{
    struct arena arena = { 0 };

    json_open_object(json, NULL);
    put_trace_fields(json, trace);
    json_open_array(json, "points");
    for (size_t i = 0; i < trace->count; i++)
        put_point(&arena, json, trace->points[i].row);
    json_close_array(json);
    json_open_array(json, "changes");
    for (size_t i = 0; i < changes->count; i++) {
        json_open_object(json, NULL);
        put_change_fields(json, &changes->items[i]);
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
    arena_release(&arena);
}

void report_history_json(const struct survey *survey, struct buf *out)
{
    struct json_writer json = { .out = out, .indented = true };

    json_open_object(&json, NULL);
    json_put_integer(&json, "schema_version", REPORT_SCHEMA_VERSION);
    json_open_array(&json, "series");
    for (size_t i = 0; i < survey->traces.count; i++)
        put_series(&json, &survey->traces.items[i], &survey->shapes[i].changes);
    json_close_array(&json);
    json_close_object(&json);
    buf_add_char(out, '\n');
}

static void add_csv_line(struct arena *arena, const struct row *row, const struct change *change,
                         struct buf *out)
{
    const char *texts[] = {
        row->source,
        row->scenario,
        row->name,
        row->runtime,
        row->metric,
        row->unit,
        better_name(row->better),
        row->run->sha,
        row->run->run_id,
        arena_printf(arena, "%d", row->run->run_attempt ? row->run->run_attempt : 1),
        timestamp_text(arena, row->run->run_at),
        row->host->label,
        row->runtime_version,
    };

    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (texts[i])
            escape_csv(out, texts[i]);
        buf_add_char(out, ',');
    }
    number_add(out, row->value);
    buf_printf(out, ",%s,", !change ? "" : change->is_drift ? "drift" : "step");
    if (change && isfinite(change->ratio))
        number_add(out, change->ratio);
    buf_add_char(out, '\n');
}

void report_history_csv(const struct survey *survey, struct buf *out)
{
    buf_add(out, "source,scenario,name,runtime,metric,unit,better,sha,run_id,run_attempt,run_at,"
                 "host,runtime_version,value,change,change_ratio\n");
    for (size_t i = 0; i < survey->traces.count; i++) {
        const struct trace *trace = &survey->traces.items[i];
        struct arena arena = { 0 };

        for (size_t k = 0; k < trace->count; k++)
            add_csv_line(&arena, trace->points[k].row, change_at_point(survey, i, k), out);
        arena_release(&arena);
    }
}
