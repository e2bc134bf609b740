#include "report/site/series_table.h"

#include <math.h>

#include "base/number.h"
#include "report/site/parts.h"

enum { NOISIEST_SHOWN = 8 };

static const char *series_orders[] = { "Latest change first", "Most worsened first",
                                       "Most improved first", "Noisiest first" };

static void add_last_change(struct node *row, const struct trend *trend, double *keys)
{
    struct arena *arena = row->document->arena;
    struct node *cell = add_cell(row, NULL);

    if (trend->changes.count == 0)
        return;

    const struct change *last = &trend->changes.items[trend->changes.count - 1];

    add_span(cell, change_tone(last),
             arena_printf(arena, "%s %s", ratio_text(arena, last->ratio),
                          text_or(change_direction(last), "")));
    add_span(cell, TONE_MUTED, arena_printf(arena, " %s", day_text(arena, last->at->run)));
    keys[0] = -1 - (double)last->commit;
    for (size_t i = 0; i < trend->changes.count; i++)
        keys[2] += trend->changes.items[i].size;
    keys[1] = -keys[2];
}

static struct node *add_series_table(const struct site_builder *site, struct node *parent,
                                     const size_t *chosen, size_t count, enum series_look look)
{
    static const struct table_column columns[] = {
        { "benchmark", .names_row = true }, { "latest", .is_number = true },
        { "noise", .is_number = true },     { .heading = "last change" },
        { .heading = "history" },
    };
    const struct trends *trends = &site->content->trends;
    struct arena *arena = parent->document->arena;
    struct node *table = add_table(parent, columns, COUNT_OF(columns) - (look == WITH_CHARTS));
    struct label_fields fields = { 0 };
    bool has_parallel_hosts = false;

    for (size_t i = 0; i < count; i++) {
        label_fields_add(&fields, trends->timelines.items[chosen[i]].row);
        has_parallel_hosts |= trends->timelines.items[chosen[i]].host_group > 0;
    }
    fields.host &= has_parallel_hosts;
    for (size_t i = 0; i < count; i++) {
        const struct timeline *timeline = &trends->timelines.items[chosen[i]];
        const struct row *newest = timeline->row;
        struct node *row = add_row(table);
        double *keys = ARENA_ARRAY(arena, double, COUNT_OF(series_orders));
        double noise = trend_noise(&trends->series[chosen[i]]);
        struct node *name = add_series_cell(row, newest, &fields);

        name->url = site_link_to(site, newest->source, newest->name, NULL);
        if (site_is_retired(site, timeline))
            add_span(name, TONE_MUTED,
                     arena_printf(arena, " until %s", day_text(arena, newest->run)));
        add_cell(row, number_with_unit(arena, newest->value, newest->unit));
        add_cell(row, site_noise_text(arena, noise));
        add_last_change(row, &trends->series[chosen[i]], keys);
        keys[0] += site_is_retired(site, timeline) ? (double)trends->timelines.commit_count + 1 : 0;
        keys[3] = -noise;
        row->sort_keys = keys;
        if (look == WITH_CHARTS)
            site_add_history(row, NULL, site->series_scripts[chosen[i]]);
        else
            add_chart(add_cell(row, NULL), NULL,
                      &(struct chart){ CHART_SPARKLINE,
                                       .runs = timeline_chart(arena, trends, chosen[i]),
                                       .better = timeline->treatment.better });
    }
    return table;
}

/* Each benchmark's gated series, or its first if it has none. */
static size_t *main_series(const struct site_builder *site, struct arena *arena, size_t *count)
{
    const struct timelines *timelines = &site->content->trends.timelines;
    size_t *chosen = ARENA_ARRAY(arena, size_t, timelines->count);

    *count = 0;
    for (size_t i = 0; i < site->benchmark_count; i++) {
        const struct site_benchmark *benchmark = &site->benchmarks[i];
        size_t before = *count;

        for (size_t k = 0; k < benchmark->count; k++)
            if (treatment_is_judged(&timelines->items[benchmark->timelines[k]].treatment))
                chosen[(*count)++] = benchmark->timelines[k];
        if (*count == before)
            chosen[(*count)++] = benchmark->timelines[0];
    }
    return chosen;
}

void site_add_all_series(const struct site_builder *site, struct node *parent,
                         enum series_look look)
{
    size_t count;
    const size_t *chosen = main_series(site, parent->document->arena, &count);

    add_series_table(site, parent, chosen, count, look)->layout->orders =
        (struct strings){ series_orders, COUNT_OF(series_orders) };
}

void site_add_noisiest(const struct site_builder *site, struct node *root)
{
    const struct trend *series = site->content->trends.series;
    size_t count;
    size_t *chosen = main_series(site, root->document->arena, &count);
    size_t found = 0;

    for (size_t i = count; i-- > 0;)
        if (site_is_retired(site, &site->content->trends.timelines.items[chosen[i]]))
            chosen[i] = chosen[--count];
    for (; found < NOISIEST_SHOWN && found < count; found++) {
        for (size_t i = found + 1; i < count; i++) {
            size_t other = chosen[i];

            if (trend_noise(&series[other]) > fmax(0, trend_noise(&series[chosen[found]]))) {
                chosen[i] = chosen[found];
                chosen[found] = other;
            }
        }
        if (!(trend_noise(&series[chosen[found]]) > 0))
            break;
    }
    if (found == 0)
        return;

    struct node *section = add_section(root, "Noisiest series");

    add_sentence(section, "Nineteen in twenty runs fall within the noise.")->tone = TONE_MUTED;
    add_series_table(site, section, chosen, found, WITH_SPARKLINES);
}
