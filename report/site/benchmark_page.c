/* The page of one benchmark: each of its series, and its regressions. */
#include <math.h>

#include "base/number.h"
#include "report/site/parts.h"

enum { CHANGES_SHOWN = 3 };

static const char *series_caption(struct arena *arena, const struct timeline *timeline)
{
    const struct row *row = timeline->row;
    struct strings details = { 0 };

    strings_add(arena, &details, row->metric);
    if (!text_equal(row->runtime, "default"))
        strings_add(arena, &details, row->runtime);
    if (row->benchmark_version)
        strings_note(arena, &details, "version %s", row->benchmark_version);
    if (row->host->label)
        strings_add(arena, &details, row->host->label);
    return strings_join(arena, &details, " · ");
}

static void add_series(const struct site_builder *site, struct node *parent, size_t index)
{
    struct arena *arena = parent->document->arena;
    const struct timeline *timeline = &site->content->trends.timelines.items[index];
    const struct trend *trend = &site->content->trends.series[index];
    struct node *section = add_section(parent, series_caption(arena, timeline));
    size_t older = trend->changes.count > CHANGES_SHOWN ? trend->changes.count - CHANGES_SHOWN : 0;
    struct buf facts = { 0 };

    buf_printf(&facts, "%s in the latest of %zu run%s",
               number_with_unit(arena, timeline->row->value, timeline->row->unit), timeline->count,
               text_plural(timeline->count));
    if (isfinite(trend_noise(trend)))
        buf_printf(&facts, "; the band holds 95%% of runs, now %s",
                   site_noise_text(arena, trend_noise(trend)));
    site_add_history(section, buf_finish(&facts, arena), site->series_scripts[index]);
    if (trend->changes.count)
        site_add_changes(
            site, section,
            (struct changes){ trend->changes.items + older, trend->changes.count - older }, false);
    if (older)
        site_add_changes(site, add_fold(section, arena_printf(arena, "%zu earlier", older)),
                         (struct changes){ trend->changes.items, older }, false);
}

void site_fill_benchmark(const struct site_builder *site, struct node *root,
                         const struct site_benchmark *benchmark)
{
    const struct site_content *content = site->content;
    const struct timeline *timelines = content->trends.timelines.items;
    struct arena *arena = root->document->arena;
    struct regressions own = { 0 };
    struct node *others = NULL;
    size_t gated = 0;

    add_span(add_title(root, benchmark->row->name), TONE_MUTED,
             arena_printf(arena, " %s", benchmark->row->source));
    for (size_t i = 0; i < benchmark->count; i++) {
        if (treatment_is_judged(&timelines[benchmark->timelines[i]].treatment)) {
            add_series(site, root, benchmark->timelines[i]);
            gated++;
        }
    }
    for (size_t i = 0; i < benchmark->count; i++) {
        if (treatment_is_judged(&timelines[benchmark->timelines[i]].treatment))
            continue;
        if (!others)
            others = gated ? add_fold(root, "Metrics that are not gated") : root;
        add_series(site, others, benchmark->timelines[i]);
    }
    for (size_t i = 0; i < content->regressions.count; i++) {
        const struct regression *one = &content->regressions.items[i];

        if (text_equal(one->source, benchmark->row->source) &&
            (text_equal(one->name, benchmark->row->name) ||
             strings_contain(&one->members, benchmark->row->name)))
            *ARENA_PUSH(arena, own.items, own.count) = *one;
    }
    if (own.count)
        site_add_regressions(site, add_section(root, "Regressions"), own, false);
}
