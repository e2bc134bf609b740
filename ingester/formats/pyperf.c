/* pyperf's JSON, which pyperformance writes too. Each run is a process. */
#include <string.h>

#include "ingester/format.h"
#include "ingester/report_json.h"

/* A key stands at the widest level where it has one value. */
struct levels {
    const cJSON *run;
    const cJSON *benchmark;
    const cJSON *suite;
};

static bool recognises(const cJSON *document)
{
    const cJSON *benchmark = json_first(json_array(document, "benchmarks"));
    const cJSON *run = json_first(json_array(benchmark, "runs"));

    return json_array(run, "values") || json_array(run, "warmups") || json_object(run, "metadata");
}

static const cJSON *metadata_with(const struct levels *levels, const char *key)
{
    const cJSON *const order[] = { json_object(levels->run, "metadata"),
                                   json_object(levels->benchmark, "metadata"),
                                   json_object(levels->benchmark, "common_metadata"),
                                   json_object(levels->suite, "metadata") };

    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (json_member(order[i], key))
            return order[i];
    return NULL;
}

static const char *stated(const struct levels *levels, const char *key)
{
    return json_string(metadata_with(levels, key), key);
}

static void read_machine(struct reader *reader, const struct levels *levels)
{
    const char *version = text_or(stated(levels, "python_version"), "");
    const char *platform = stated(levels, "platform");

    reader->host = (struct host){
        .cpu_model = stated(levels, "cpu_model_name"),
        .cpu_logical_cores = json_integer(metadata_with(levels, "cpu_count"), "cpu_count", 0),
        .os_version = platform,
    };
    reader_system(reader, platform, platform);
    reader->runtime = stated(levels, "python_implementation");
    reader->runtime_version = arena_strndup(reader->scratch, version, strcspn(version, " "));
}

/* A run that only calibrates has no values. They were called samples before 0.9.6. */
static bool gather(struct arena *arena, const cJSON *runs, double scale, struct samples *out,
                   struct error *err)
{
    double *values = NULL;
    size_t *launch_sizes = NULL;

    *out = (struct samples){ 0 };
    JSON_EACH (run, runs) {
        struct numbers own;

        if (!json_need_numbers(arena, run, json_member(run, "samples") ? "samples" : "values", &own,
                               err))
            return false;
        for (size_t i = 0; i < own.count; i++)
            *ARENA_PUSH(arena, values, out->count) = own.values[i] * scale;
        if (own.count)
            *ARENA_PUSH(arena, launch_sizes, out->launch_count) = own.count;
    }
    out->values = values;
    out->launch_sizes = launch_sizes;
    return true;
}

static bool read_values(struct reader *reader, const cJSON *runs, const char *unit,
                        struct error *err)
{
    bool is_time = text_equal(unit, "second");
    struct samples samples;

    if (!gather(reader->scratch, runs, is_time ? NS_PER_SECOND : 1, &samples, err))
        return false;

    struct summary summary = summary_of(samples);

    if (samples.count == 0)
        reader_failure(reader, "the benchmark has no values");
    else if (is_time)
        reader_timing(reader, &summary);
    else if (text_equal(unit, "byte"))
        reader_sampled(reader, "peak_memory_bytes", summary.median, "bytes", BETTER_LOWER,
                       &summary);
    else if (text_equal(unit, "integer"))
        reader_sampled(reader, "value", summary.median, "count", BETTER_LOWER, &summary);
    else
        return error_set(err, ERROR_INPUT, "the unit \"%s\" is not second, byte or integer", unit);
    return true;
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    size_t position = 0;

    JSON_EACH (benchmark, json_array(document, "benchmarks")) {
        const cJSON *runs = NULL;
        const char *name = NULL;
        struct levels levels = { json_first(json_array(benchmark, "runs")), benchmark, document };

        position++;
        if (!json_need_array(benchmark, "runs", &runs, err) ||
            !json_need_string(metadata_with(&levels, "name"), "name", &name, err))
            return error_wrap(err, "benchmark %zu", position);
        read_machine(reader, &levels);
        reader_begin(reader, name);
        if (!read_values(reader, runs, text_or(stated(&levels, "unit"), "second"), err))
            return error_wrap(err, "benchmark \"%s\"", name);
    }
    return true;
}

const struct format pyperf_format = {
    .name = "pyperf",
    .source = "pyperf",
    .title = "pyperf JSON",
    .command = "python bench.py -o results.json",
    .recognises_json = recognises,
    .parse_json = parse,
};
