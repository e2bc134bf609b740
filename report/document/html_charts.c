/*
 * Forest plots are drawn here. Histories and distributions go into the page as data, which is far
 * smaller than SVG, and charts.js draws each when it comes into view.
 */
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdio.h>

#include "base/json_writer.h"
#include "base/key.h"
#include "base/metric.h"
#include "report/document/writers.h"
#include "report/labels.h"

/* Seven digits are more than a chart can show, and half of what an exact number takes. */
#define VALUE "%.7g"

static size_t number_run(struct run_index *runs, const struct chart_runs *history, size_t place)
{
    const struct row *row = history->rows[place];
    char attempt[16];

    snprintf(attempt, sizeof attempt, "%d", row->run->run_attempt);

    size_t number = KEY_INTERN(runs->arena, &runs->numbers, attempt, row->run->run_id,
                               row->run->sha, row->host->label);

    if (number == runs->count)
        *ARENA_PUSH(runs->arena, runs->items, runs->count) =
            (struct indexed_run){ row, chart_subject(history, place) };
    return number;
}

static void put_marks(struct json_writer *json, const char *key, const struct chart_mark *marks,
                      size_t count)
{
    json_open_array(json, key);
    for (size_t i = 0; i < count; i++) {
        json_open_object(json, NULL);
        json_put_integer(json, "point", (int64_t)marks[i].run);
        json_put_string(json, "label", marks[i].label);
        json_put_string(json, "description", marks[i].description);
        json_put_string(json, "tone", html_tone_class(marks[i].tone));
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_history(struct arena *arena, struct json_writer *json,
                        const struct chart_runs *history, struct run_index *runs)
{
    const bool *outliers = chart_outliers(arena, history);

    json_put_integer(json, "headCount", (int64_t)history->head_count);
    json_open_array(json, "points");
    for (size_t i = 0; i < history->count; i++)
        buf_printf(json->out, "%s[%zu," VALUE "%s]", i ? "," : "", number_run(runs, history, i),
                   history->rows[i]->value, outliers[i] ? ",1" : "");
    json_close_array(json);
    json_open_array(json, "bands");
    for (size_t i = 0; i < history->band_count; i++) {
        const struct chart_band *band = &history->bands[i];

        json_put_numbers(json, NULL,
                         (double[]){ (double)band->run, band->low, band->level, band->high }, 4);
    }
    json_close_array(json);
    put_marks(json, "marks", history->marks, history->mark_count);
    put_marks(json, "events", history->events, history->event_count);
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
    json_put_string(&json, "better", better_name(chart->better));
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
        const struct provenance *run = runs->items[i].row->run;
        const char *url = commit_link(document, run);

        json_open_object(&json, NULL);
        json_put_string(&json, "commit", commit_label(arena, run));
        json_put_string(&json, "day", run->run_at ? day_text(arena, run) : NULL);
        json_put_string(&json, "host", runs->items[i].row->host->label);
        json_put_string(&json, "subject", runs->items[i].subject);
        json_put_string(&json, "url", url);
        if (url_is_web(run->run_url) && !text_equal(run->run_url, url))
            json_put_string(&json, "runUrl", run->run_url);
        json_close_object(&json);
    }
    json_close_array(&json);
    return buf_finish(&text, arena);
}

void html_sparkline(const struct chart *chart, struct buf *out)
{
    enum { WIDTH = 96, HEIGHT = 18 };
    struct arena arena = { 0 };
    size_t count;
    const double *heights = sparkline_heights(&arena, &chart->runs, &count);

    buf_printf(out, "<svg class=\"spark\" width=\"%d\" height=\"%d\"><polyline points=\"", WIDTH,
               HEIGHT);
    for (size_t i = 0; i < count; i++)
        buf_printf(out, "%zu,%.0f ", (2 * i + 1) * WIDTH / (2 * count), (1 - heights[i]) * HEIGHT);
    buf_add(out, "\"/></svg>");
    if (chart->better != BETTER_NONE)
        buf_printf(out, "<small>%s worse</small>", chart->better == BETTER_LOWER ? "↑" : "↓");
    arena_release(&arena);
}

struct widths {
    struct arena arena;
    double *items; /* for each ratio, its farthest end from 1 */
    size_t count;
};

static void survey_ratios(const struct node *node, struct widths *widths, struct ratio_scale *scale)
{
    if (node->kind == NODE_CHART && node->chart->kind == CHART_RATIO &&
        isfinite(node->chart->ratio.value)) {
        const struct chart_ratio *ratio = &node->chart->ratio;
        const double ends[] = { ratio->value, ratio->low, ratio->high };
        double widest = 1;

        for (size_t i = 0; i < COUNT_OF(ends); i++)
            widest = ends[i] > 0 ? fmax(widest, fmax(ends[i], 1 / ends[i])) : widest;
        *ARENA_PUSH(&widths->arena, widths->items, widths->count) = widest;
        scale->has_better[node->chart->better] = true;
    }
    EACH_CHILD (child, node)
        survey_ratios(child, widths, scale);
}

struct ratio_scale html_ratio_scale(const struct node *table)
{
    static const double reaches[] = { 1.1, 1.25, 1.5, 2, 4, 10, 100 };
    struct ratio_scale scale = { 0 };
    struct widths widths = { 0 };
    double widest = 1;
    size_t i = 0;

    survey_ratios(table, &widths, &scale);
    if (widths.count) {
        gsl_sort(widths.items, 1, widths.count);

        /* A few far ratios may not squeeze the usual ones into less than a third of the scale. */
        double usual =
            widths.items[widths.count < 3 ? widths.count - 1 : (widths.count - 1) * 9 / 10];

        widest = fmin(widths.items[widths.count - 1], fmax(2, pow(usual, 3)));
    }
    while (i + 1 < COUNT_OF(reaches) && widest > reaches[i])
        i++;
    scale.reach = reaches[i];
    arena_release(&widths.arena);
    return scale;
}

/* In percent of the width. Ratios beyond the scale's reach sit at its ends. */
static double position_of(double ratio, double reach)
{
    return 50 + 41 * fmin(1.1, fmax(-1.1, log(ratio) / log(reach)));
}

void html_ratio_axis(const struct ratio_scale *scale, struct buf *out)
{
    double reach = scale->reach;
    const double ticks[] = { 1 / reach, 1, reach };

    if (scale->has_better[BETTER_LOWER] || scale->has_better[BETTER_HIGHER])
        buf_printf(out, "<div class=\"side\">%s</div>",
                   !scale->has_better[BETTER_HIGHER]  ? "worse →"
                   : !scale->has_better[BETTER_LOWER] ? "← worse"
                                                      : "the shaded side is worse");
    buf_add(out, "<svg class=\"axis\">");
    for (size_t i = 0; i < COUNT_OF(ticks); i++)
        buf_printf(out, "<text x=\"%.0f%%\" y=\"14\">×%g</text>", position_of(ticks[i], reach),
                   round(100 * ticks[i]) / 100);
    buf_add(out, "</svg>");
}

void html_ratio(const struct chart *chart, double reach, struct buf *out)
{
    const struct chart_ratio *ratio = &chart->ratio;

    if (!isfinite(ratio->value))
        return;
    buf_add(out, "<svg aria-hidden=\"true\">");
    if (chart->better != BETTER_NONE)
        buf_printf(out, "<rect x=\"%d%%\" width=\"50%%\" height=\"20\"/>",
                   chart->better == BETTER_LOWER ? 50 : 0);
    if (isfinite(ratio->low) && isfinite(ratio->high))
        buf_printf(out, "<line class=\"whisker\" x1=\"%.1f%%\" x2=\"%.1f%%\" y1=\"10\" y2=\"10\"/>",
                   position_of(ratio->low, reach), position_of(ratio->high, reach));
    if (fabs(log(ratio->value) / log(reach)) > 1.1)
        buf_printf(out, "<text x=\"%.1f%%\" y=\"14\">%s</text></svg>",
                   position_of(ratio->value, reach), ratio->value > 1 ? "►" : "◄");
    else
        buf_printf(out, "<circle cx=\"%.1f%%\" cy=\"10\" r=\"4\"/></svg>",
                   position_of(ratio->value, reach));
}
