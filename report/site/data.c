/* The scripts that hold a site's data: one for each chart, the runs, and the names to search. */
#include <inttypes.h>

#include "base/json_writer.h"
#include "base/key.h"
#include "report/site/builder.h"

enum { SLUG_LIMIT = 80 };

/* Addresses come from names alone, so that they last from one publication to the next. */
static uint64_t hash_of(struct arena *arena, const struct row *row, const char *rest)
{
    return hash_text(arena_printf(arena, "%s\n%s\n%s", row->source, row->name, rest));
}

static void collect_benchmarks(struct site_builder *site)
{
    const struct timelines *timelines = &site->content->trends.timelines;
    struct arena *arena = site->arena;

    for (size_t i = 0; i < timelines->count; i++) {
        const struct row *row = timelines->items[i].row;
        size_t number = KEY_INTERN(arena, &site->benchmark_numbers, row->source, row->name);

        if (number == site->benchmark_count)
            *ARENA_PUSH(arena, site->benchmarks, site->benchmark_count) = (struct site_benchmark){
                .row = row,
                .path = arena_printf(arena, "benchmarks/%.*s-%016" PRIx64 ".html", SLUG_LIMIT,
                                     text_slug(arena, row->name), hash_of(arena, row, ""))
            };

        struct site_benchmark *benchmark = &site->benchmarks[number];

        *ARENA_PUSH(arena, benchmark->timelines, benchmark->count) = i;
    }
}

const struct site_benchmark *site_benchmark_of(const struct site_builder *site, const char *source,
                                               const char *name)
{
    size_t number;

    return map_get(&site->benchmark_numbers, ARENA_KEY(site->arena, source, name), &number)
               ? &site->benchmarks[number]
               : NULL;
}

static void add_tag(struct site_builder *site, size_t commit, const char *name)
{
    const char **names = &site->tags[commit];

    if (!*names)
        *names = name;
    else if (!text_ends_with(*names, name))
        *names = arena_printf(site->arena, "%s, %s", *names, name);
}

/* A tag that was not measured goes with its nearest measured ancestor. A release names its own. */
static void place_tags(struct site_builder *site)
{
    const struct site_content *content = site->content;
    const struct rows *rows = &content->branch->rows;
    struct place place;

    site->tags = ARENA_ARRAY(site->arena, const char *, content->branch->measured.count);
    for (size_t i = 0; i < content->tag_names.count; i++) {
        struct range_end end = { content->tag_names.items[i], content->tag_shas.items[i], 0 };

        if (branch_place(content->branch, &end, &place) && place.count)
            add_tag(site, place.count - 1, end.text);
    }
    for (size_t i = 0; i < rows->count; i++) {
        const struct provenance *run = rows->items[i].run;

        if (text_equal(run->event, "release") && run->branch &&
            !strings_contain(&content->tag_names, run->branch))
            add_tag(site, measured_of_row(&content->branch->measured, i), run->branch);
    }
}

static void add_events(const struct site_builder *site, struct arena *arena,
                       const struct timeline *timeline, struct chart_runs *runs)
{
    for (size_t i = 0; i < timeline->count; i++) {
        const struct point *point = &timeline->points[i];
        size_t end = i + 1 < timeline->count ? point[1].commit : point->commit + 1;

        if (timeline_changes_host(timeline, i))
            *ARENA_PUSH(arena, runs->events, runs->event_count) =
                (struct chart_mark){ i, "new host",
                                     arena_printf(arena, "change of host: %s → %s",
                                                  text_or(point[-1].row->host->label, "unknown"),
                                                  text_or(point->row->host->label, "unknown")),
                                     TONE_MUTED };
        for (size_t commit = point->commit; commit < end; commit++)
            if (site->tags[commit])
                *ARENA_PUSH(arena, runs->events, runs->event_count) = (struct chart_mark){
                    i, site->tags[commit],
                    arena_printf(arena, "last run up to tag %s", site->tags[commit]), TONE_STRONG
                };
    }
}

static const char *add_script(struct site_builder *site, const struct trends *trends, size_t index,
                              const char *folder)
{
    struct arena scratch = { 0 };
    const struct timeline *timeline = &trends->timelines.items[index];
    const struct row *row = timeline->row;
    struct chart chart = { CHART_HISTORY, row->unit,
                           .runs = timeline_chart(&scratch, trends, index),
                           .better = timeline->treatment.better };
    const char *rest = ARENA_KEY(&scratch, timeline->suite, row->metric, row->benchmark_version);
    const char *path =
        arena_printf(site->arena, "%s/%016" PRIx64 ".js", folder, hash_of(&scratch, row, rest));
    struct buf text = { 0 };

    add_events(site, &scratch, timeline, &chart.runs);
    buf_printf(&text, "seriesLoaded(\"%s\", %s);\n", path,
               html_chart_json(&scratch, &chart, &site->runs));
    site_add_file(site, path, &text);
    arena_release(&scratch);
    return path;
}

static const char **add_scripts(struct site_builder *site, const struct trends *trends,
                                const char *folder)
{
    const char **paths = ARENA_ARRAY(site->arena, const char *, trends->timelines.count);

    for (size_t i = 0; i < trends->timelines.count; i++)
        paths[i] = add_script(site, trends, i, folder);
    return paths;
}

static void add_catalogue(struct site_builder *site)
{
    struct document document = { .arena = site->arena, .commit_url = site->commit_url };
    struct buf text = { 0 };
    struct json_writer json = { .out = &text };
    struct label_fields fields = timeline_label_fields(&site->content->trends.timelines);

    fields = (struct label_fields){ .source = fields.source };
    buf_printf(&text, "const siteRuns = %s;\nconst siteBenchmarks = ",
               html_runs_json(site->arena, &document, &site->runs));
    json_open_array(&json, NULL);
    for (size_t i = 0; i < site->benchmark_count; i++) {
        json_open_array(&json, NULL);
        json_put_string(
            &json, NULL,
            series_label(site->arena, site->benchmarks[i].row, &fields, ROW_NAME_LIMIT));
        json_put_string(&json, NULL, site->benchmarks[i].path);
        json_close_array(&json);
    }
    json_close_array(&json);
    buf_add(&text, ";\n");
    site_add_file(site, "catalogue.js", &text);
}

void site_add_data(struct site_builder *site)
{
    collect_benchmarks(site);
    place_tags(site);
    site->index_scripts = add_scripts(site, &site->content->indexes.trends, "indexes");
    site->series_scripts = add_scripts(site, &site->content->trends, "series");
    add_catalogue(site);
}
