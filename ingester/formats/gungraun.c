/* The summaries of Gungraun and iai-callgrind, printed or saved, in schema versions 1 to 7. */
#include "ingester/formats/gungraun.h"

#include <string.h>

#include "base/words.h"
#include "ingester/format.h"

static struct measure measure_labelled(struct arena *arena, const char *label, double value)
{
    static const struct {
        const char *labels;
        const char *metric;
        const char *unit;
        enum better better;
    } known[] = {
        { "Ir|Instructions", METRIC_INSTRUCTIONS, "instructions", BETTER_LOWER },
        { "EstimatedCycles|Estimated Cycles", "estimated_cycles", "cycles", BETTER_LOWER },
        { "L1hits|L1 Hits", "l1_hits", "count", BETTER_NONE },
        { "LLhits|LL Hits|L2 Hits", "ll_hits", "count", BETTER_LOWER },
        { "RamHits|RAM Hits", "ram_hits", "count", BETTER_LOWER },
        { "TotalRW|Total read+write", "total_read_write", "count", BETTER_LOWER },
        { "TotalBytes|Total bytes", METRIC_ALLOCATED_BYTES, "bytes", BETTER_LOWER },
        { "TotalBlocks|Total blocks", METRIC_ALLOCATIONS, "count", BETTER_LOWER },
        { "AtTGmaxBytes|At t-gmax bytes", "peak_heap_bytes", "bytes", BETTER_LOWER },
        { "AtTGmaxBlocks|At t-gmax blocks", "peak_heap_blocks", "count", BETTER_LOWER },
    };
    struct buf plain = { 0 };

    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (words_contain(known[i].labels, label))
            return (struct measure){ known[i].metric, value, known[i].unit, known[i].better, 0 };
    /* "I1MissRate" and "I1 Miss Rate" are one figure. */
    for (const char *at = text_slug(arena, label); *at; at++)
        if (*at != '-')
            buf_add_char(&plain, *at);

    const char *metric = buf_finish(&plain, arena);
    bool is_rate = text_ends_with(metric, "rate");

    return measure_custom(arena, metric, value,
                          is_rate                           ? "%"
                          : text_ends_with(metric, "bytes") ? "bytes"
                                                            : "count");
}

void gungraun_add(struct arena *arena, struct gungraun_figures *figures, const char *tool,
                  const char *label, double value, const char *unit)
{
    struct measure measure = measure_labelled(arena, label, value);
    bool is_perf = text_equal_fold(tool, "perf");
    size_t place = 0;

    if (unit)
        measure = measure_in(measure.metric, value, unit);
    tool = text_slug(arena, tool);
    /* The first tool to give a figure keeps the plain name. perf's counts are not repeatable. */
    if (is_perf || (map_get(&figures->index, measure.metric, &place) && place < figures->count &&
                    !text_equal(figures->items[place].tool, tool)))
        measure.metric = arena_printf(arena, "%s_%s", tool, measure.metric);
    place = map_intern(arena, &figures->index, measure.metric);

    struct gungraun_figure *figure = place < figures->count
                                         ? &figures->items[place]
                                         : ARENA_PUSH(arena, figures->items, figures->count);

    *figure = (struct gungraun_figure){ tool, measure };
}

const char *gungraun_name(struct arena *arena, const char *module_path, const char *id)
{
    return text_is_empty(id) ? module_path : arena_printf(arena, "%s %s", module_path, id);
}

void gungraun_write(struct reader *reader, const char *name, const struct gungraun_figures *figures)
{
    reader_begin(reader, name);
    for (size_t i = 0; i < figures->count; i++)
        measure_write(reader, figures->items[i].measure);
    if (figures->count == 0)
        measure_skip(reader, "its tools give no figures");
}

static bool recognises(const cJSON *document)
{
    return json_string(document, "benchmark_exe") ||
           words_contain("LibraryBenchmark|BinaryBenchmark",
                         text_or(json_string(document, "kind"), ""));
}

static const cJSON *either(const cJSON *object, const char *key, const char *other_key)
{
    return json_member(object, key) ? json_member(object, key) : json_member(object, other_key);
}

/* This run's value, beside which may stand the previous run's. NULL where only that one does. */
static const cJSON *new_value(const cJSON *figure)
{
    const cJSON *sides = either(figure, "values", "metrics");
    const cJSON *both = json_array(sides, "Both");

    return !sides ? json_member(figure, "new") : both ? both->child : either(sides, "new", "Left");
}

static bool add_figures(struct arena *arena, struct gungraun_figures *figures, const char *tool,
                        const cJSON *listed, struct error *err)
{
    JSON_EACH (figure, cJSON_IsObject(listed) ? listed : NULL) {
        const cJSON *value = new_value(figure);
        const cJSON *bare = json_member(value, "value") ? json_member(value, "value") : value;
        const cJSON *number = cJSON_IsObject(bare) ? either(bare, "Int", "Float") : bare;

        if (!value || cJSON_IsNull(value))
            continue;
        if (!cJSON_IsNumber(number))
            return error_set(err, ERROR_INPUT, "\"%s\" is not a number", figure->string);
        gungraun_add(arena, figures, tool, figure->string, number->valuedouble,
                     json_string(value, "unit"));
    }
    return true;
}

/* Before version 7 the figures are wrapped in an object that names their kind. */
static const cJSON *figures_of_tool(const cJSON *profile)
{
    const cJSON *data = either(profile, "data", "summaries");
    const cJSON *total = json_member(data, "total");

    if (cJSON_IsArray(data))
        return json_member(data->child, "costs_summary");
    if (json_member(total, "metrics"))
        return json_member(total, "metrics");
    return json_first(json_member(total, "summary") ? json_member(total, "summary") : total);
}

/* Up to version 3 Callgrind stands apart from the other tools. */
static const cJSON *figures_of_callgrind(const cJSON *summary)
{
    const cJSON *run = json_object(summary, "callgrind_run");

    return run ? json_member(json_member(run, "total"), "summary")
               : json_member(json_first(json_array(summary, "summaries")), "events");
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    struct arena *arena = reader->scratch;
    struct gungraun_figures figures = { 0 };
    const cJSON *profiles = NULL;
    const char *path = NULL;

    if (!json_need_string(document, "module_path", &path, err) ||
        !json_need_array(document,
                         json_member(document, "tool_summaries") ? "tool_summaries" : "profiles",
                         &profiles, err))
        return false;

    const char *name = gungraun_name(arena, path, json_string(document, "id"));
    bool ok = add_figures(arena, &figures, "callgrind",
                          figures_of_callgrind(json_object(document, "callgrind_summary")), err);

    JSON_EACH (profile, profiles)
        ok = ok && add_figures(arena, &figures, text_or(json_string(profile, "tool"), "tool"),
                               figures_of_tool(profile), err);
    if (!ok)
        return error_wrap(err, "benchmark \"%s\"", name);
    gungraun_write(reader, name, &figures);
    return true;
}

const struct format gungraun_format = {
    .name = "gungraun",
    .source = GUNGRAUN_SOURCE,
    .title = "Gungraun or iai-callgrind JSON",
    .command = "cargo bench --bench NAME -- --output-format=json > results.jsonl",
    .recognises_json = recognises,
    .parse_json = parse,
};
