/*
 * The page holds the JSON reports and the data of its charts; its scripts draw what is looked at.
 */
#include "report/gate/html.h"

#include <math.h>

#include "base/escape.h"
#include "base/metric.h"
#include "base/page.h"
#include "base/timestamp.h"
#include "base/version.h"
#include "report/gate/report.h"
#include "report/gate/runtimes.h"
#include "report/gate/survey.h"
#include "stats/descriptive.h"

enum { MOST_SAMPLES_DRAWN = 100 };

struct drawing {
    struct arena arena;
    struct json_writer json;
    const struct html_report *report;
    struct survey survey;
    struct map traces; /* from a series' key to its place in the survey */
    /* Points refer by number to where they were measured: one row for each run and host. */
    struct map places;
    struct series_rows place_rows;
    struct buf key;
};

static const char *key_of(struct drawing *drawing, const struct row *row)
{
    return row_key(&drawing->key, row, KEY_METRIC | KEY_VERSION | KEY_HOST);
}

/* A trace can be found by each name and host that it has had. */
static struct map index_traces(struct drawing *drawing, const struct traces *traces)
{
    struct map indexes = { 0 };

    for (size_t i = 0; i < traces->count; i++) {
        for (size_t k = 0; k < traces->items[i].count; k++) {
            const char *key = key_of(drawing, traces->items[i].points[k].row);

            if (!map_get(&indexes, key, NULL))
                map_put(&drawing->arena, &indexes, arena_strdup(&drawing->arena, key), i);
        }
    }
    return indexes;
}

static bool find_trace(struct drawing *drawing, const struct result *result, size_t *index)
{
    const struct series_rows *past = &result->past;

    return past->count &&
           map_get(&drawing->traces, key_of(drawing, past->items[past->count - 1]), index);
}

static void survey_history(struct drawing *drawing)
{
    const struct html_report *report = drawing->report;
    struct traces traces = traces_of(&drawing->arena, report->history, report->policy);
    bool *wanted = ARENA_ARRAY(&drawing->arena, bool, traces.count);
    size_t index;

    drawing->traces = index_traces(drawing, &traces);
    for (size_t i = 0; i < report->verdict->count; i++)
        if (find_trace(drawing, &report->verdict->results[i], &index))
            wanted[index] = true;
    drawing->survey = survey_traces(&drawing->arena, &traces, wanted);
    drawing->traces = index_traces(drawing, &drawing->survey.traces);
}

/* Five digits are more than a chart can show, and a third of what an exact number takes. */
static void put_rounded(struct drawing *drawing, double value)
{
    double scale = pow(10, fmax(0, 5 - ceil(log10(fabs(value)))));
    double rounded = round(value * scale) / scale;

    json_put_number(&drawing->json, NULL, isfinite(rounded) ? rounded : value);
}

static void put_point(struct drawing *drawing, const struct row *row)
{
    buf_set_length(&drawing->key, 0);
    buf_printf(&drawing->key, "%d\n%s\n%s\n%s", row->run->run_attempt,
               text_or(row->run->run_id, ""), text_or(row->run->sha, ""),
               text_or(row->host->label, ""));

    size_t place = map_intern(&drawing->arena, &drawing->places, drawing->key.data);

    if (place == drawing->place_rows.count)
        *ARENA_PUSH(&drawing->arena, drawing->place_rows.items, drawing->place_rows.count) = row;
    json_open_array(&drawing->json, NULL);
    json_put_integer(&drawing->json, NULL, (int64_t)place);
    put_rounded(drawing, row->value);
    json_close_array(&drawing->json);
}

/* The newest run's samples, thinned by rank. */
static void put_samples(struct drawing *drawing, const char *key, const struct series_rows *rows)
{
    struct arena scratch = { 0 };
    struct samples samples =
        rows->count ? rows->items[rows->count - 1]->samples : (struct samples){ 0 };
    const double *sorted = stats_sorted_copy(&scratch, samples.values, samples.count);
    size_t count = samples.count < MOST_SAMPLES_DRAWN ? samples.count : MOST_SAMPLES_DRAWN;

    json_open_array(&drawing->json, key);
    for (size_t i = 0; i < count; i++)
        put_rounded(drawing, sorted[(2 * i + 1) * samples.count / (2 * count)]);
    json_close_array(&drawing->json);
    arena_release(&scratch);
}

static void put_change(struct drawing *drawing, const struct change *change)
{
    struct strings coincidences = phrase_coincidences(&drawing->arena, change);

    put_change_fields(&drawing->json, change);
    json_put_string(&drawing->json, "text", phrase_change(&drawing->arena, change));
    json_put_strings(&drawing->json, "remarks", &coincidences);
}

static void put_history(struct drawing *drawing, size_t index)
{
    struct json_writer *json = &drawing->json;
    const struct trace *trace = &drawing->survey.traces.items[index];
    const struct shape *shape = &drawing->survey.shapes[index];

    json_open_array(json, "history");
    for (size_t i = 0; i < trace->count; i++)
        put_point(drawing, trace->points[i].row);
    json_close_array(json);
    json_open_array(json, "bands");
    for (size_t k = 0, start = 0; k < shape->band_count; k++) {
        while (trace->points[start].moment < shape->bands[k].moment)
            start++;
        json_open_array(json, NULL);
        json_put_integer(json, NULL, (int64_t)start);
        put_rounded(drawing, shape->bands[k].low);
        put_rounded(drawing, shape->bands[k].level);
        put_rounded(drawing, shape->bands[k].high);
        json_close_array(json);
    }
    json_close_array(json);
    json_open_array(json, "changes");
    for (size_t i = 0; i < trace->count; i++) {
        const struct change *change = change_at_point(&drawing->survey, index, i);

        if (!change)
            continue;
        json_open_object(json, NULL);
        json_put_integer(json, "point", (int64_t)i);
        put_change(drawing, change);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_result(struct drawing *drawing, const struct result *result)
{
    struct json_writer *json = &drawing->json;
    const struct row *row = result->row;
    struct unit unit = unit_lookup(row->unit);
    size_t trace;

    json_open_object(json, NULL);
    json_put_string(json, "base_unit", unit.base);
    json_put_number(json, "unit_scale", unit.scale);
    json_put_string(json, "runtime_version", row->runtime_version);
    json_put_string(json, "report_file", row->file ? row->file->name : NULL);
    json_put_string(json, "report_sha256", row->file ? row->file->sha256 : NULL);
    if (find_trace(drawing, result, &trace))
        put_history(drawing, trace);
    json_open_array(json, "head_points");
    for (size_t i = 0; i < result->head.count; i++)
        put_point(drawing, result->head.items[i]);
    json_close_array(json);
    put_samples(drawing, "base_samples", &result->past);
    put_samples(drawing, "head_samples", &result->head);
    json_close_object(json);
}

static void put_changes(struct drawing *drawing)
{
    const struct changes *changes = &drawing->survey.changes;
    struct distinctions distinctions = distinctions_of_traces(&drawing->survey.traces);

    json_open_array(&drawing->json, "changes");
    for (size_t i = 0; i < changes->count; i++) {
        json_open_object(&drawing->json, NULL);
        json_put_string(&drawing->json, "subject",
                        phrase_subject(&drawing->arena, &changes->items[i], &distinctions));
        put_change(drawing, &changes->items[i]);
        json_close_object(&drawing->json);
    }
    json_close_array(&drawing->json);
}

static void put_places(struct drawing *drawing)
{
    struct json_writer *json = &drawing->json;

    json_open_array(json, "places");
    for (size_t i = 0; i < drawing->place_rows.count; i++) {
        const struct row *row = drawing->place_rows.items[i];

        json_open_object(json, NULL);
        json_put_string(json, "sha", row->run->sha);
        json_put_string(json, "run_id", row->run->run_id);
        json_put_string(json, "run_at", timestamp_text(&drawing->arena, row->run->run_at));
        json_put_string(json, "run_url", row->run->run_url);
        json_put_string(json, "host", row->host->label);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_charts(const struct html_report *report, struct buf *out)
{
    struct drawing drawing = { .json = { .out = out }, .report = report };

    survey_history(&drawing);
    json_open_object(&drawing.json, NULL);
    json_put_string(&drawing.json, "commit_url", report->commit_url);
    json_open_array(&drawing.json, "results");
    for (size_t i = 0; i < report->verdict->count; i++)
        put_result(&drawing, &report->verdict->results[i]);
    json_close_array(&drawing.json);
    put_changes(&drawing);
    put_places(&drawing);
    json_close_object(&drawing.json);
    buf_release(&drawing.key);
    arena_release(&drawing.arena);
}

static void add_data(const struct html_report *report, struct buf *out)
{
    struct buf json = { 0 };

    report_json(report->verdict, &json);
    page_add_json(out, "verdict-data", buf_text(&json));
    buf_set_length(&json, 0);
    write_charts(report, &json);
    page_add_json(out, "chart-data", buf_text(&json));
    buf_set_length(&json, 0);
    buf_add_char(&json, '[');
    for (size_t i = 0; i < report->runtime_count; i++) {
        buf_add(&json, i ? "," : "");
        report_runtimes_json(&report->runtimes[i], &json);
    }
    buf_add_char(&json, ']');
    page_add_json(out, "runtime-data", buf_text(&json));
    buf_release(&json);
}

static void add_element(struct buf *out, const char *opening, const char *text, const char *closing)
{
    buf_add(out, opening);
    escape_html(out, text);
    buf_add(out, closing);
}

/* The verdict itself is plain HTML, so that it reads where scripts may not run. */
static void add_header(struct arena *arena, const struct verdict *verdict, struct buf *out)
{
    const char *outcome = outcome_name(verdict->outcome);
    struct strings notes = phrase_notes(arena, verdict);

    buf_printf(out, "<header class=\"card %s\">\n<h1><span class=\"outcome\">%s</span> ", outcome,
               outcome);
    add_element(out, "", verdict_sentence(arena, verdict), "</h1>\n<dl>\n");
    add_element(out, "<dt>Head</dt><dd>", phrase_side(arena, &verdict->head), "</dd>\n");
    add_element(out, "<dt>Base</dt><dd>", phrase_side(arena, &verdict->base), "</dd>\n");
    if (verdict->next_step)
        add_element(out, "<dt>Next</dt><dd>", verdict->next_step, "</dd>\n");
    for (size_t i = 0; i < notes.count; i++)
        add_element(out, "<dt>Note</dt><dd>", notes.items[i], "</dd>\n");
    for (size_t i = 0; i < verdict->warnings.count; i++)
        add_element(out, "<dt>Warning</dt><dd>", verdict->warnings.items[i], "</dd>\n");
    buf_add(out, "</dl>\n</header>\n");
}

void report_html(const struct html_report *report, struct buf *out)
{
    const struct verdict *verdict = report->verdict;
    struct arena arena = { 0 };
    const char *head = verdict->head.sha ? phrase_sha(&arena, verdict->head.sha)
                                         : text_or(verdict->head.label, "head");

    page_open(out, arena_printf(&arena, "%s: %s · benchgate", outcome_name(verdict->outcome), head),
              "report/gate/html.css");
    add_header(&arena, verdict, out);
    buf_add(out,
            "<main></main>\n<noscript><p>The results need scripts to be shown.</p></noscript>\n"
            "<footer class=\"muted\">benchgate " BENCHGATE_VERSION "</footer>\n");
    add_data(report, out);
    page_add_script(out, "report/gate/html_text.js");
    page_add_script(out, "report/gate/html_charts.js");
    page_add_script(out, "report/gate/html_results.js");
    page_add_script(out, "report/gate/html_sections.js");
    page_close(out);
    arena_release(&arena);
}
