/* What BenchmarkTools.jl saves: its versions, then values as [TYPE, FIELDS]. Times are in ns. */
#include "ingester/format.h"
#include "ingester/report_json.h"

struct walk {
    struct reader *reader;
    bool has_results;
};

static bool recognises(const cJSON *document)
{
    return cJSON_IsArray(document) && json_member(json_first(document), "BenchmarkTools") &&
           json_member(json_first(document), "Julia");
}

static const cJSON *fields_of(const cJSON *value)
{
    return cJSON_IsArray(value) ? cJSON_GetArrayItem(value, 1) : NULL;
}

static bool read_trial(struct reader *reader, const cJSON *trial, struct error *err)
{
    const cJSON *required = NULL;
    struct numbers times;
    struct numbers collections;

    if (!json_need_array(trial, "times", &required, err) ||
        !json_need_numbers(reader->scratch, trial, "times", &times, err) ||
        !json_need_numbers(reader->scratch, trial, "gctimes", &collections, err))
        return false;

    struct summary ns = summary_scaled(times.values, times.count, 1);

    if (times.count == 0)
        reader_failure(reader, "the trial has no samples");
    reader_timing(reader, &ns);
    measure_time(reader, "gc_ns", summary_scaled(collections.values, collections.count, 1).mean);
    return true;
}

/* The file does not say whether median(), minimum() or mean() made it. */
static bool read_estimate(struct reader *reader, const char *name, const cJSON *estimate,
                          struct error *err)
{
    double ns = 0;

    if (!measure_read(reader, name, estimate, "time", &ns, err))
        return false;
    json_put_bool(reader->meta, "estimate", true);
    measure_time(reader, METRIC_MEDIAN_NS, ns);
    measure_time(reader, "gc_ns", json_number(estimate, "gctime"));
    return true;
}

static bool read_result(struct reader *reader, const char *name, bool is_trial, const cJSON *fields,
                        struct error *err)
{
    static const char *const kept[] = { "evals", NULL };

    reader_begin(reader, name);
    if (is_trial ? !read_trial(reader, fields, err) : !read_estimate(reader, name, fields, err))
        return error_wrap(err, "benchmark \"%s\"", name);
    meta_copy(reader, fields_of(json_member(fields, "params")), kept);
    reader_metric(reader, METRIC_ALLOCATED_BYTES, json_number(fields, "memory"), "bytes",
                  BETTER_LOWER);
    reader_metric(reader, METRIC_ALLOCATIONS, json_number(fields, "allocs"), "count", BETTER_LOWER);
    return true;
}

/* `name` is NULL outside any group. Parameters, ratios and judgements are not measurements. */
static bool read_value(struct walk *walk, const char *name, const cJSON *value, struct error *err)
{
    const char *type = cJSON_GetStringValue(json_first(value));
    const cJSON *fields = fields_of(value);

    if (!type || !cJSON_IsObject(fields))
        return error_set(err, ERROR_INPUT, "\"%s\" is not a pair of a type and its fields",
                         text_or(name, "a saved value"));
    type = text_or(text_after(type, "BenchmarkTools."), type);
    if (text_equal(type, "Trial") || text_equal(type, "TrialEstimate")) {
        walk->has_results = true;
        return read_result(walk->reader, text_or(name, "trial"), text_equal(type, "Trial"), fields,
                           err);
    }
    JSON_EACH (member, json_object(fields, "data")) {
        const char *path = name ? arena_printf(walk->reader->scratch, "%s/%s", name, member->string)
                                : member->string;

        if (!read_value(walk, path, member, err))
            return false;
    }
    return true;
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    struct walk walk = { .reader = reader };

    reader->runtime = "julia";
    reader->runtime_version = json_string(json_first(document), "Julia");
    JSON_EACH (value, fields_of(document))
        if (!read_value(&walk, NULL, value, err))
            return false;
    if (walk.has_results)
        return true;
    error_record(err, ERROR_INPUT,
                 "it holds no trials, only parameters or comparisons; save what "
                 "run(suite) returns");
    return reader_decline(reader);
}

const struct format benchmarktools_format = {
    .name = "benchmarktools",
    .source = "benchmarktools",
    .title = "BenchmarkTools.jl JSON",
    .command = "BenchmarkTools.save(\"results.json\", run(suite))",
    .recognises_json = recognises,
    .parse_json = parse,
};
