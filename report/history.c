#include "base/number.h"
#include "report/trends.h"

struct chart_runs timeline_chart(struct arena *arena, const struct trends *trends, size_t index)
{
    const struct timeline *timeline = &trends->timelines.items[index];
    const struct trend *trend = &trends->series[index];
    struct chart_runs runs = { .bands = ARENA_ARRAY(arena, struct chart_band, trend->band_count),
                               .log = trends->log };

    for (size_t i = 0; i < timeline->count; i++) {
        const struct change *change = trends_change_at(trends, index, i);
        const struct band *band = &trend->bands[runs.band_count];

        *ARENA_PUSH(arena, runs.rows, runs.count) = timeline->points[i].row;
        if (runs.band_count < trend->band_count && band->commit <= timeline->points[i].commit)
            runs.bands[runs.band_count++] =
                (struct chart_band){ i, band->low, band->level, band->high };
        if (change)
            *ARENA_PUSH(arena, runs.marks, runs.mark_count) =
                (struct chart_mark){ i, ratio_text(arena, change->ratio),
                                     change_description(arena, change), change_tone(change) };
    }
    return runs;
}

static void add_change_cell(struct node *row, const char *before, const struct change *change)
{
    struct arena *arena = row->document->arena;

    add_cell(row, arena_printf(arena, "%s %s", before, change_text(arena, change)))->tone =
        change_tone(change);
}

static void add_series_title(struct node *parent, const struct timeline *timeline)
{
    struct arena *arena = parent->document->arena;
    const struct row *row = timeline->row;
    struct node *title = add_fact(parent, NULL, "");
    struct strings details = { 0 };

    strings_note(arena, &details, "%s, %s, %s", row->source, row->runtime, row->metric);
    if (row->benchmark_version)
        strings_note(arena, &details, "version %s", row->benchmark_version);
    if (timeline->treatment.better != BETTER_NONE)
        strings_note(arena, &details, "%s is better", better_name(timeline->treatment.better));
    strings_note(arena, &details, "%zu run%s", timeline->count, text_plural(timeline->count));
    add_span(title, TONE_STRONG, row->name);
    add_span(title, TONE_PLAIN, arena_printf(arena, " (%s)", strings_join(arena, &details, ", ")));
}

static void add_timeline(struct node *parent, const struct trends *trends, size_t index)
{
    static const struct table_column columns[] = {
        { "commit", .names_row = true }, { .heading = "date" }, { "value", .is_number = true },
        { .heading = "host" },           { .heading = "" },
    };
    struct arena *arena = parent->document->arena;
    const struct timeline *timeline = &trends->timelines.items[index];

    add_series_title(parent, timeline);
    add_chart(parent, NULL,
              &(struct chart){ CHART_HISTORY, timeline->row->unit,
                               .runs = timeline_chart(arena, trends, index),
                               .better = timeline->treatment.better });

    struct node *table = add_table(parent, columns, COUNT_OF(columns));

    for (size_t i = 0; i < timeline->count; i++) {
        const struct row *point = timeline->points[i].row;
        const struct change *change = trends_change_at(trends, index, i);
        struct node *row = add_row(table);

        link_commit(add_cell(row, NULL), point->run);
        add_cell(row, day_text(arena, point->run));
        add_cell(row, number_with_unit(arena, point->value, point->unit));
        add_cell(row, text_or(point->host->label, "-"));
        if (change) {
            struct strings remarks = environment_texts(arena, &change->environment);

            add_change_cell(row, "▲", change);
            add_facts(row, NULL, &remarks);
        }
    }
}

static void add_overview(struct node *parent, const struct trends *trends)
{
    static const struct table_column columns[] = {
        { "series", .names_row = true }, { "runs", .is_number = true },
        { "latest", .is_number = true }, { .heading = "trend" },
        { .heading = "last change" },
    };
    struct arena *arena = parent->document->arena;
    struct node *table = add_table(parent, columns, COUNT_OF(columns));
    struct label_fields fields = timeline_label_fields(&trends->timelines);

    for (size_t i = 0; i < trends->timelines.count; i++) {
        const struct timeline *timeline = &trends->timelines.items[i];
        const struct changes *changes = &trends->series[i].changes;
        const struct change *last = changes->count ? &changes->items[changes->count - 1] : NULL;
        struct node *row = add_row(table);

        add_series_cell(row, timeline->row, &fields);
        add_cell(row, arena_printf(arena, "%zu", timeline->count));
        add_cell(row, number_with_unit(arena, timeline->row->value, timeline->row->unit));
        add_chart(add_cell(row, NULL), NULL,
                  &(struct chart){ CHART_SPARKLINE, .runs = timeline_chart(arena, trends, i),
                                   .better = timeline->treatment.better });
        if (last)
            add_change_cell(row, commit_label(arena, last->at->run), last);
    }
}

bool history_is_overview(const struct trends *trends)
{
    return trends->timelines.count > MOST_CHARTS;
}

struct node *history_document(struct arena *arena, const struct trends *trends)
{
    struct node *root = document_new(arena, "History");

    if (history_is_overview(trends))
        add_overview(root, trends);
    else
        for (size_t i = 0; i < trends->timelines.count; i++)
            add_timeline(root, trends, i);
    return root;
}
