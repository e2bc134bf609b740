/* BenchmarkDotNet's full and brief JSON, from 0.9 on. */
#include <math.h>
#include <string.h>

#include "base/key.h"
#include "base/number.h"
#include "base/words.h"
#include "ingester/dotnet.h"
#include "ingester/format.h"

#define IDENTIFIER "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static bool recognises(const cJSON *document)
{
    return json_member(document, "HostEnvironmentInfo") ||
           json_member(json_first(json_array(document, "Benchmarks")), "MethodTitle");
}

/* Old versions wrote some texts as the lazy objects that held them. */
static const char *host_text(const cJSON *host, const char *key)
{
    return text_or(json_string(host, key), json_string(json_object(host, key), "Value"));
}

static struct dotnet_report read_host(struct reader *reader, const cJSON *host)
{
    const char *configuration = json_string(host, "Configuration");

    reader->host.os_version = host_text(host, "OsVersion");
    reader->host.cpu_model = host_text(host, "ProcessorName");
    reader->host.cpu_logical_cores =
        json_integer(host, "LogicalCoreCount", json_integer(host, "ProcessorCount", 0));
    reader_system(reader, reader->host.os_version, json_string(host, "Architecture"));
    return (struct dotnet_report){
        .version = json_string(host, "BenchmarkDotNetVersion"),
        .host_runtime =
            text_or(json_string(host, "RuntimeVersion"), json_string(host, "ClrVersion")),
        .is_debug_build = text_equal_fold(text_or(configuration, ""), "DEBUG"),
        .has_debugger = json_is_true(host, "HasAttachedDebugger"),
    };
}

/*
 * Values are not escaped, so a separator counts only before "Key=", which `witness` must have too.
 */
static struct dotnet_pairs split_pairs(struct arena *arena, const char *text, const char *separator,
                                       const char *witness)
{
    struct dotnet_pairs pairs = { 0 };

    for (const char *value; (value = strchr(text, '='));) {
        const char *end = ++value;

        for (; (end = strstr(end, separator)); end++) {
            const char *key = end + strlen(separator);
            int length = (int)strspn(key, IDENTIFIER);

            if (length && key[length] == '=' &&
                (!witness || strstr(witness, arena_printf(arena, ", %.*s=", length, key))))
                break;
        }
        dotnet_pairs_add(arena, &pairs, arena_strndup(arena, text, (size_t)(value - 1 - text)),
                         end ? arena_strndup(arena, value, (size_t)(end - value)) : value);
        text = end ? end + strlen(separator) : "";
    }
    return pairs;
}

/* A long value is cut to "head(...)tail [length]" everywhere but in the full name. */
static void restore_long_values(struct arena *arena, struct dotnet_pairs *parameters,
                                const char *full_name)
{
    for (size_t i = 0; i < parameters->count; i++) {
        struct dotnet_pair *pair = &parameters->items[i];
        const char *start = strstr(full_name, arena_printf(arena, "(%s: \"", pair->key));

        if (!start)
            start = strstr(full_name, arena_printf(arena, " %s: \"", pair->key));
        if (!start || !strstr(pair->value, "..."))
            continue;
        start = strchr(start, '"') + 1;

        const char *end = start;

        while (*end && *end != '"')
            end += end[0] == '\\' && end[1] ? 2 : 1;
        pair->value = arena_strndup(arena, start, (size_t)(end - start));
    }
}

/* The job appears only in "Type.Title: Id(Key=Value, Key=Value) [Parameter=Value]". */
static void read_job(struct arena *arena, const char *display, struct dotnet_case *benchmark)
{
    const char *before = arena_printf(arena, ".%s: ", benchmark->title);
    const char *start = strstr(display, before);
    const char *colon = strstr(display, ": ");
    char *job = arena_strdup(arena, start ? start + strlen(before) : colon ? colon + 2 : "");
    char *end = NULL;

    if (benchmark->parameters.count)
        end = strstr(job, arena_printf(arena, " [%s=", benchmark->parameters.items[0].key));
    if (!end && text_ends_with(job, "]"))
        end = strstr(job, " [");
    if (end)
        *end = '\0';
    benchmark->job_id = job;
    for (char *open = job; (open = strchr(open, '(')) && text_ends_with(job, ")"); open++) {
        if (open[1 + strspn(open + 1, IDENTIFIER)] == '=') {
            job[strlen(job) - 1] = '\0';
            *open = '\0';
            benchmark->settings = split_pairs(arena, open + 1, ", ", NULL);
            return;
        }
    }
}

/* Version 0.9 lists every setting, chosen or not. */
static void read_properties(struct arena *arena, const cJSON *properties,
                            struct dotnet_case *benchmark)
{
    JSON_EACH (property, properties)
        if (cJSON_IsString(property) &&
            !words_contain("Host|Auto|Throughput", property->valuestring))
            dotnet_pairs_add(arena, &benchmark->settings, property->string, property->valuestring);
}

static bool read_identity(struct arena *arena, const cJSON *entry, struct dotnet_case *out,
                          struct error *err)
{
    const char *display = json_string(entry, "DisplayInfo");
    const char *parameters = text_or(json_string(entry, "Parameters"), "");
    const char *space = json_string(entry, "Namespace");
    const char *type = json_string(entry, "Type");
    const char *class = space && type ? arena_printf(arena, "%s.%s", space, type) : type;

    *out = (struct dotnet_case){ .name = json_string(entry, "FullName"),
                                 .type = type,
                                 .method = json_string(entry, "Method") };
    if (!out->name && !json_need_string(entry, "Method", &out->method, err))
        return false;
    if (strlen(parameters) > ROW_NAME_LIMIT || strlen(text_or(out->name, "")) > ROW_NAME_LIMIT ||
        strlen(text_or(display, "")) > (size_t)2 * ROW_NAME_LIMIT)
        return error_set(err, ERROR_INPUT, "its name is over the limit of 4 KiB");
    out->title = text_or(json_string(entry, "MethodTitle"), text_or(out->method, out->name));
    out->parameters =
        split_pairs(arena, parameters, "&", display && strstr(display, ", ") ? display : NULL);
    if (out->name)
        restore_long_values(arena, &out->parameters, out->name);
    else
        out->name = dotnet_name(arena, class, out->method, &out->parameters);
    if (display)
        read_job(arena, display, out);
    read_properties(arena, json_object(entry, "Properties"), out);
    return true;
}

static bool read_measurements(struct arena *arena, const cJSON *measurements, struct samples *out,
                              struct error *err)
{
    double *values = NULL;
    size_t *launch_sizes = NULL;
    int64_t last_launch = 0;

    JSON_EACH (measurement, measurements) {
        double nanoseconds;
        double operations;

        if (!dotnet_is_result(measurement))
            continue;
        if (!json_need_number(measurement, "Nanoseconds", &nanoseconds, err) ||
            !json_need_number(measurement, "Operations", &operations, err))
            return error_wrap(err, "sample %zu", out->count + 1);
        if (operations < 1)
            return error_set(err, ERROR_INPUT, "sample %zu has no operations", out->count + 1);

        int64_t launch = json_integer(measurement, "LaunchIndex", 0);

        if (!launch_sizes || launch != last_launch)
            *ARENA_PUSH(arena, launch_sizes, out->launch_count) = 0;
        last_launch = launch;
        launch_sizes[out->launch_count - 1]++;
        *ARENA_PUSH(arena, values, out->count) = nanoseconds / operations;
    }
    out->values = values;
    out->launch_sizes = launch_sizes;
    return true;
}

static void take_stated(const cJSON *statistics, const char *key, double *figure)
{
    double stated = json_number(statistics, key);

    if (!isnan(stated))
        *figure = stated;
}

static bool read_timing(struct reader *reader, const cJSON *statistics, struct samples samples,
                        struct error *err)
{
    static const char *const percentiles[][2] = { { "P25", "p25_ns" }, { "P67", "p67_ns" },
                                                  { "P80", "p80_ns" }, { "P85", "p85_ns" },
                                                  { "P90", "p90_ns" }, { "P95", "p95_ns" } };
    struct numbers original;

    if (!samples.count) {
        if (!json_need_numbers(reader->scratch, statistics, "OriginalValues", &original, err))
            return false;
        samples = (struct samples){ .values = original.values, .count = original.count };
    }

    struct summary summary = summary_of(samples);

    summary.n = json_integer(statistics, "N", summary.n);
    take_stated(statistics, "Mean", &summary.mean);
    take_stated(statistics, "Median", &summary.median);
    take_stated(statistics, "StandardDeviation", &summary.stddev);
    take_stated(statistics, "Min", &summary.min);
    take_stated(statistics, "Max", &summary.max);
    if (isnan(summary.mean) && !json_need_number(statistics, "Mean", &summary.mean, err))
        return false;
    /* The harness writes 0 for the deviation of one sample, which would pass for certainty. */
    if (summary.n == 1)
        summary.stddev = NAN;
    reader_timing(reader, &summary);
    reader_metric(reader, "margin_ns",
                  json_number(json_object(statistics, "ConfidenceInterval"), "Margin"), "ns",
                  BETTER_LOWER);
    for (size_t i = 0; i < COUNT_OF(percentiles); i++)
        reader_metric(reader, percentiles[i][1],
                      json_number(json_object(statistics, "Percentiles"), percentiles[i][0]), "ns",
                      BETTER_LOWER);
    return true;
}

/* Adds a figure unless it was not measured or the benchmark has it already. */
static void add_once(struct reader *reader, struct strings *added, const char *id, double value)
{
    const struct dotnet_metric *known = dotnet_metric_known_as(id);

    if (!known || !isfinite(value) || strings_contain(added, known->metric))
        return;
    strings_add(reader->scratch, added, known->metric);
    reader_metric(reader, known->metric, value, known->unit, BETTER_LOWER);
}

static void add_plug_in_metric(struct reader *reader, const cJSON *descriptor, const char *id,
                               double value)
{
    const char *spelling = text_or(json_string(descriptor, "Unit"), "count");
    struct unit unit = unit_lookup(text_lower(reader->scratch, spelling));

    reader_metric(reader, dotnet_metric_name(reader->scratch, id), value * unit.scale, unit.base,
                  json_is_true(descriptor, "TheGreaterTheBetter") ? BETTER_HIGHER : BETTER_LOWER);
}

static void read_diagnosers(struct reader *reader, const cJSON *entry)
{
    static const char *const generations[][2] = { { "Gen0Collections", "Gen0Collects" },
                                                  { "Gen1Collections", "Gen1Collects" },
                                                  { "Gen2Collections", "Gen2Collects" } };
    const cJSON *memory = json_object(entry, "Memory");
    double operations = json_number(memory, "TotalOperations");
    struct strings added = { 0 };

    /* With no operations behind them, the zeros mean that nothing was measured. */
    if (operations != 0)
        add_once(reader, &added, "Allocated Memory",
                 json_number(memory, "BytesAllocatedPerOperation"));
    for (size_t i = 0; i < COUNT_OF(generations) && operations > 0; i++)
        add_once(reader, &added, generations[i][1],
                 json_number(memory, generations[i][0]) / operations * 1000);
    JSON_EACH (metric, json_array(entry, "Metrics")) {
        const cJSON *descriptor = json_object(metric, "Descriptor");
        const char *id = json_string(descriptor, "Id");
        bool is_unknown_size = text_equal(id, "Allocated Memory") &&
                               cJSON_IsNull(json_member(memory, "BytesAllocatedPerOperation"));

        if (id && !dotnet_metric_known_as(id))
            add_plug_in_metric(reader, descriptor, id, json_number(metric, "Value"));
        else if (id && !is_unknown_size)
            add_once(reader, &added, id, json_number(metric, "Value"));
    }
}

/* A crash in a later launch leaves statistics from the earlier ones, and no other sign. */
static void check_launches(struct reader *reader, const struct dotnet_case *benchmark, size_t found)
{
    for (size_t i = 0; found && i < benchmark->settings.count; i++) {
        const struct dotnet_pair *setting = &benchmark->settings.items[i];
        int64_t planned;

        if (text_equal(setting->key, "LaunchCount") && integer_parse(setting->value, &planned) &&
            planned > (int64_t)found)
            reader_warn(reader, "\"%s\" has results from only %zu of its %s launches",
                        benchmark->name, found, setting->value);
    }
}

static bool read_results(struct reader *reader, const cJSON *entry,
                         const struct dotnet_case *benchmark, struct error *err)
{
    const cJSON *statistics;
    struct samples samples = { 0 };

    if (cJSON_IsNull(json_member(entry, "Statistics"))) {
        reader_failure(reader, DOTNET_FAILURE);
        return true;
    }
    if (!json_need_object(entry, "Statistics", &statistics, err) ||
        !read_measurements(reader->scratch, json_array(entry, "Measurements"), &samples, err) ||
        !read_timing(reader, statistics, samples, err))
        return false;
    check_launches(reader, benchmark, samples.launch_count);
    read_diagnosers(reader, entry);
    return true;
}

/* Old titles carry no time, so the means are what tells two runs of a class apart. */
static void claim_run(struct reader *reader, const cJSON *document, const cJSON *entries)
{
    bool *is_later_in_file = reader_state(reader, sizeof(bool));
    bool is_full = json_member(json_first(entries), "Measurements");
    enum dotnet_export rank = is_full ? EXPORT_FULL : EXPORT_BRIEF;
    struct buf key = { 0 };

    KEY_OF(&key, text_or(json_string(document, "Title"), ""));
    JSON_EACH (entry, entries) {
        double mean = json_number(json_object(entry, "Statistics"), "Mean");

        key_add_text(&key, text_or(json_string(entry, "DisplayInfo"), ""));
        key_add_text(&key, arena_printf(reader->scratch, "%a", mean));
    }
    reader_export(reader, key.data, (int)rank);
    if (!*is_later_in_file)
        dotnet_claim_file(reader, rank);
    *is_later_in_file = true;
    buf_release(&key);
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    struct dotnet_report report = read_host(reader, json_object(document, "HostEnvironmentInfo"));
    const cJSON *entries;
    size_t number = 0;

    if (!json_need_array(document, "Benchmarks", &entries, err))
        return false;
    claim_run(reader, document, entries);
    dotnet_warn_of_setup(reader, &report);
    JSON_EACH (entry, entries) {
        struct dotnet_case benchmark;

        number++;
        if (!read_identity(reader->scratch, entry, &benchmark, err))
            return error_wrap(err, "benchmark %zu", number);
        dotnet_begin(reader, &report, &benchmark);
        if (!read_results(reader, entry, &benchmark, err))
            return error_wrap(err, "benchmark \"%s\"", benchmark.name);
    }
    return true;
}

const struct format benchmarkdotnet_format = {
    .name = "benchmarkdotnet",
    .source = DOTNET_SOURCE,
    .title = "BenchmarkDotNet JSON",
    .command = "dotnet run -c Release -- --filter '*' --exporters json",
    .default_input = "tests/performance/Benchmarks/BenchmarkDotNet.Artifacts/results",
    .recognises_json = recognises,
    .parse_json = parse,
};
