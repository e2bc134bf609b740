/* Bencher Metric Format: { benchmark: { measure: { value, lower_value, upper_value } } }. */
#include <string.h>

#include "ingester/format.h"
#include "ingester/report_json.h"

static bool recognises(const cJSON *document)
{
    if (!cJSON_IsObject(document))
        return false;
    JSON_EACH (benchmark, document) {
        const cJSON *measure = json_first(benchmark);

        if (!cJSON_IsObject(benchmark) || measure)
            return cJSON_IsObject(benchmark) &&
                   (cJSON_IsNumber(json_member(measure, "value")) ||
                    cJSON_IsNull(json_member(measure, "value")) ||
                    (json_member(measure, "value") && text_equal(measure->string, "latency")) ||
                    json_member(measure, "lower_value") || json_member(measure, "upper_value"));
    }
    return false;
}

/* Only Bencher's built-in measures have a known unit. A key is a measure's name or its slug. */
static struct measure measure_of(struct arena *arena, const char *key, double value)
{
    static const char *const built_in[][2] = {
        { "latency", "ns" },
        { "throughput", "ops/s" },
        { "file-size", "bytes" },
        { "build-time", "s" },
    };
    const char *slug = text_slug(arena, key);

    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        if (text_equal(slug, built_in[i][0]))
            return measure_in(built_in[i][0], value, built_in[i][1]);
    return measure_custom(arena, key, value, NULL);
}

/* The length of the ending with which a name asks for no alerts, or 0. */
static size_t ignore_mark(const char *name)
{
    static const char *const marks[] = { "_bencher_ignore", "BencherIgnore", "-bencher-ignore" };

    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (text_ends_with(name, marks[i]) && !text_equal(name, marks[i]))
            return strlen(marks[i]);
    return 0;
}

static const char *bounds_of(struct arena *arena, const cJSON *entry)
{
    static const char *const keys[] = { "lower_value", "upper_value" };
    struct buf text = { 0 };
    struct json_writer json = { .out = &text };

    json_open_object(&json, NULL);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (cJSON_IsNumber(json_member(entry, keys[i])))
            json_put_number(&json, keys[i], json_number(entry, keys[i]));
    json_close_object(&json);

    const char *bounds = buf_finish(&text, arena);

    return text_equal(bounds, "{}") ? NULL : bounds;
}

static bool read_benchmark(struct reader *reader, const cJSON *benchmark, struct error *err)
{
    const char *name = benchmark->string;
    size_t mark = ignore_mark(name);

    if (!cJSON_IsObject(benchmark))
        return error_set(err, ERROR_INPUT, "expected an object of measures");
    reader_begin(reader, arena_strndup(reader->scratch, name, strlen(name) - mark));
    JSON_EACH (entry, benchmark) {
        double value = 0;

        if (!measure_read(reader, name, entry, "value", &value, err))
            return error_wrap(err, "measure \"%s\"", entry->string);

        struct measure measure =
            measure_directed(reader, entry, measure_of(reader->scratch, entry->string, value));

        if (mark)
            measure.better = BETTER_NONE;
        reader_metric_meta(reader, bounds_of(reader->scratch, entry));
        measure_write(reader, measure);
    }
    return true;
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    JSON_EACH (benchmark, document)
        if (!read_benchmark(reader, benchmark, err))
            return error_wrap(err, "benchmark \"%s\"", benchmark->string);
    return true;
}

const struct format bmf_format = {
    .name = "bmf",
    .source = "bmf",
    .title = "Bencher Metric Format",
    .command = "any script written for bencher run --adapter json",
    .recognises_json = recognises,
    .parse_json = parse,
};
