#include "report/result_details.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

#include "report/trends.h"

enum { MOST_SAMPLES_DRAWN = 100 };

/* The newest run's samples, thinned by rank; else the values of the runs from `first` to `end`. */
static struct chart_sample sample_of(struct arena *arena, const char *side,
                                     const struct series_rows *rows, const struct chart_runs *runs,
                                     size_t first, size_t end)
{
    struct samples samples =
        rows->count ? rows->items[rows->count - 1]->samples : (struct samples){ 0 };
    size_t kept = samples.count < MOST_SAMPLES_DRAWN ? samples.count : MOST_SAMPLES_DRAWN;
    size_t count = kept ? kept : end - first;
    double *values = ARENA_ARRAY(arena, double, count);
    struct arena scratch = { 0 };
    double *sorted = arena_copy(&scratch, samples.values, samples.count, sizeof *sorted);

    gsl_sort(sorted, 1, samples.count);
    for (size_t i = 0; i < count; i++)
        values[i] =
            kept ? sorted[(2 * i + 1) * samples.count / (2 * kept)] : runs->rows[first + i]->value;
    arena_release(&scratch);
    return (struct chart_sample){ kept ? arena_printf(arena, "%s: samples of the newest run", side)
                                       : arena_printf(arena, "%s: %zu run%s", side, count,
                                                      text_plural(count)),
                                  values, count };
}

static void add_charts(struct node *parent, const struct result *result, enum tone tone,
                       struct chart_runs runs)
{
    struct arena *arena = parent->document->arena;
    struct chart distributions = { CHART_DISTRIBUTIONS, .unit = result->row->unit };
    size_t current_level = runs.band_count ? runs.bands[runs.band_count - 1].run : 0;
    size_t past = runs.count;

    for (; runs.head_count < result->head.count; runs.head_count++)
        *ARENA_PUSH(arena, runs.rows, runs.count) = result->head.items[runs.head_count];
    if (runs.count == 0)
        return;
    distributions.sides[0] = sample_of(arena, "base", &result->past, &runs, current_level, past);
    distributions.sides[1] = sample_of(arena, "head", &result->head, &runs, past, runs.count);
    add_chart(parent, "History; the band holds 95% of runs",
              &(struct chart){ CHART_HISTORY, result->row->unit, .runs = runs })
        ->tone = tone;
    add_chart(parent, "Distributions", &distributions)->tone = tone;
}

static void add_change_facts(struct node *list, const struct changes *changes)
{
    struct arena *arena = list->document->arena;

    for (size_t i = 0; i < changes->count; i++) {
        struct node *fact = add_fact(list, "change", "");

        link_commit(add_span(fact, TONE_PLAIN, NULL), changes->items[i].at->run);
        add_span(fact, TONE_PLAIN,
                 arena_printf(arena, " %s", change_description(arena, &changes->items[i])));
    }
}

static const char *evidence_text(struct arena *arena, const struct result *result)
{
    const struct finding *finding = &result->finding;
    struct buf text = { 0 };

    buf_printf(&text, "%zu run%s of the base and %zu of the head", finding->base_runs,
               text_plural(finding->base_runs), finding->head_runs);
    if (isfinite(finding->noise))
        buf_printf(&text, ", noise %.1f%%", 100 * finding->noise);
    if (finding->p_value < 0.0001)
        buf_add(&text, ", p < 0.0001");
    else if (isfinite(finding->p_value))
        buf_printf(&text, ", p = %.2g", finding->p_value);
    buf_printf(&text, "; method %s; rule %s", text_or(finding->method, "none"),
               text_or(result->rule, "default"));
    return buf_finish(&text, arena);
}

static const char *series_text(struct arena *arena, const struct result *result)
{
    const struct row *row = result->row;
    struct buf text = { 0 };

    buf_printf(&text, "%s · %s%s%s · %s", row->source, row->runtime,
               row->runtime_version ? " " : "", text_or(row->runtime_version, ""), row->metric);
    if (result->better != BETTER_NONE)
        buf_printf(&text, " · %s is better", better_name(result->better));
    if (row->host->label)
        buf_printf(&text, " · %s", row->host->label);
    return buf_finish(&text, arena);
}

void add_result_details(struct node *row, const struct result *result, enum tone tone,
                        const struct trends *trends, size_t timeline)
{
    struct arena *arena = row->document->arena;
    struct node *charts = add_group(row);
    struct node *list = add_list(row);
    struct chart_runs runs = { 0 };

    charts->detail = list->detail = DETAIL_PAGE;
    if (timeline != NO_TIMELINE) {
        runs = timeline_chart(arena, trends, timeline);
        add_change_facts(list, &trends->series[timeline].changes);
    }
    add_charts(charts, result, tone, runs);
    add_fact(list, "evidence", evidence_text(arena, result));
    add_fact(list, "series", series_text(arena, result));
    if (result->row->file && result->row->file->sha256)
        add_span(add_fact(list, "file", result->row->file->name), TONE_MUTED,
                 arena_printf(arena, " sha256 %s", result->row->file->sha256))
            ->is_code = true;
}
