/*
 * Forest plots are drawn here. Histories and distributions go into the page as data, which is far
 * smaller than SVG, and charts.js draws each when it comes into view.
 */
#include <math.h>
#include <stdio.h>

#include "base/json_writer.h"
#include "base/key.h"
#include "base/metric.h"
#include "report/document/writers.h"
#include "report/labels.h"

/* Seven digits are more than a chart can show, and half of what an exact number takes. */
#define VALUE "%.7g"

static size_t number_run(struct arena *arena, struct run_index *runs, const struct row *row)
{
    char attempt[16];

    snprintf(attempt, sizeof attempt, "%d", row->run->run_attempt);

    size_t number = KEY_INTERN(arena, &runs->numbers, attempt, row->run->run_id, row->run->sha,
                               row->host->label);

    if (number == runs->count)
        *ARENA_PUSH(arena, runs->rows, runs->count) = row;
    return number;
}

static void put_history(struct arena *arena, struct json_writer *json,
                        const struct chart_runs *history, struct run_index *runs)
{
    json_put_integer(json, "headCount", (int64_t)history->head_count);
    json_open_array(json, "points");
    for (size_t i = 0; i < history->count; i++)
        buf_printf(json->out, "%s[%zu," VALUE "]", i ? "," : "",
                   number_run(arena, runs, history->rows[i]), history->rows[i]->value);
    json_close_array(json);
    json_open_array(json, "bands");
    for (size_t i = 0; i < history->band_count; i++) {
        const struct chart_band *band = &history->bands[i];

        json_put_numbers(json, NULL,
                         (double[]){ (double)band->run, band->low, band->level, band->high }, 4);
    }
    json_close_array(json);
    json_open_array(json, "marks");
    for (size_t i = 0; i < history->mark_count; i++) {
        json_open_object(json, NULL);
        json_put_integer(json, "point", (int64_t)history->marks[i].run);
        json_put_string(json, "label", history->marks[i].label);
        json_put_string(json, "description", history->marks[i].description);
        json_put_string(json, "tone", html_tone_class(history->marks[i].tone));
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_sample(struct json_writer *json, const char *key, const struct chart_sample *sample)
{
    json_open_object(json, key);
    json_put_string(json, "label", sample->label);
    json_open_array(json, "values");
    for (size_t i = 0; i < sample->count; i++)
        buf_printf(json->out, "%s" VALUE, i ? "," : "", sample->values[i]);
    json_close_array(json);
    json_close_object(json);
}

const char *html_chart_json(struct arena *arena, const struct chart *chart, struct run_index *runs)
{
    struct buf text = { 0 };
    struct json_writer json = { .out = &text };
    struct unit unit = unit_lookup(chart->unit);

    json_open_object(&json, NULL);
    json_put_string(&json, "unit", text_or(unit.base, ""));
    json_put_number(&json, "scale", unit.scale);
    if (chart->kind == CHART_HISTORY) {
        put_history(arena, &json, &chart->runs, runs);
    } else {
        put_sample(&json, "base", &chart->sides[0]);
        put_sample(&json, "head", &chart->sides[1]);
    }
    json_close_object(&json);
    return buf_finish(&text, arena);
}

const char *html_runs_json(struct arena *arena, const struct document *document,
                           const struct run_index *runs)
{
    struct buf text = { 0 };
    struct json_writer json = { .out = &text };

    json_open_array(&json, NULL);
    for (size_t i = 0; i < runs->count; i++) {
        const struct provenance *run = runs->rows[i]->run;

        json_open_object(&json, NULL);
        json_put_string(&json, "commit", commit_label(arena, run));
        json_put_string(&json, "day", run->run_at ? day_text(arena, run) : NULL);
        json_put_string(&json, "host", runs->rows[i]->host->label);
        json_put_string(&json, "url", commit_link(document, run));
        json_close_object(&json);
    }
    json_close_array(&json);
    return buf_finish(&text, arena);
}

static double widest_ratio(const struct node *node)
{
    double widest = 1;

    if (node->kind == NODE_CHART && node->chart->kind == CHART_RATIO) {
        const struct chart_ratio *ratio = &node->chart->ratio;
        const double ends[] = { ratio->value, ratio->low, ratio->high };

        for (size_t i = 0; i < COUNT_OF(ends); i++)
            widest = ends[i] > 0 ? fmax(widest, fmax(ends[i], 1 / ends[i])) : widest;
    }
    EACH_CHILD (child, node)
        widest = fmax(widest, widest_ratio(child));
    return widest;
}

double html_ratio_reach(const struct node *table)
{
    static const double reaches[] = { 1.1, 1.25, 1.5, 2, 4, 10, 100 };
    double widest = widest_ratio(table);
    size_t i = 0;

    while (i + 1 < COUNT_OF(reaches) && widest > reaches[i])
        i++;
    return reaches[i];
}

/* In percent of the width. Ratios beyond the scale's reach sit at its ends. */
static double position_of(double ratio, double reach)
{
    return 50 + 41 * fmin(1.1, fmax(-1.1, log(ratio) / log(reach)));
}

void html_ratio_axis(double reach, struct buf *out)
{
    const double ticks[] = { 1 / reach, 1, reach };

    buf_add(out, "<svg class=\"axis\">");
    for (size_t i = 0; i < COUNT_OF(ticks); i++)
        buf_printf(out, "<text x=\"%.0f%%\" y=\"14\">×%g</text>", position_of(ticks[i], reach),
                   round(100 * ticks[i]) / 100);
    buf_add(out, "</svg>");
}

void html_ratio(const struct chart_ratio *ratio, double reach, struct buf *out)
{
    if (!isfinite(ratio->value))
        return;
    buf_add(out, "<svg aria-hidden=\"true\">");
    if (isfinite(ratio->low) && isfinite(ratio->high))
        buf_printf(out, "<line class=\"whisker\" x1=\"%.1f%%\" x2=\"%.1f%%\" y1=\"10\" y2=\"10\"/>",
                   position_of(ratio->low, reach), position_of(ratio->high, reach));
    buf_printf(out, "<circle cx=\"%.1f%%\" cy=\"10\" r=\"4\"/></svg>",
               position_of(ratio->value, reach));
}
