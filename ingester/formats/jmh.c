/* JMH's JSON report: one element for each method, mode and set of parameters. */
#include "ingester/formats/jmh.h"

#include <math.h>
#include <string.h>

#include "base/words.h"
#include "ingester/format.h"
#include "ingester/report_json.h"

/* Up to JMH 1.36 secondary metrics' names have this mark, after the method's name or alone. */
#define OLD_MARK "·"

static bool recognises(const cJSON *document)
{
    const cJSON *first = cJSON_IsArray(document) ? json_first(document) : NULL;

    return json_member(first, "jmhVersion") || json_member(first, "primaryMetric") ||
           (json_string(first, "benchmark") &&
            words_contain("thrpt|avgt|sample|ss", text_or(json_string(first, "mode"), "")));
}

const char *jmh_name(struct arena *arena, const char *method, const cJSON *parameters,
                     const char *mode, int64_t threads)
{
    const char *name =
        arena_printf(arena, "%s/mode=%s", name_with_parameters(arena, method, parameters), mode);

    return threads > 1 ? arena_printf(arena, "%s/threads=%lld", name, (long long)threads) : name;
}

/* An iteration is its score, or in sample mode a histogram of [value, count], which is averaged. */
static double iteration_score(const cJSON *iteration)
{
    double total = 0;
    double count = 0;

    if (!cJSON_IsArray(iteration))
        return cJSON_GetNumberValue(iteration);
    JSON_EACH (bucket, iteration) {
        const cJSON *value = json_first(bucket);
        double weight = cJSON_GetNumberValue(value ? value->next : NULL);

        total += cJSON_GetNumberValue(value) * weight;
        count += weight;
    }
    return count > 0 ? total / count : NAN;
}

/* A fork is a launch. The mean is JMH's own score. */
static struct summary summarise(struct arena *arena, const cJSON *metric, double scale)
{
    const cJSON *histograms = json_array(metric, "rawDataHistogram");
    double *values = NULL;
    size_t *sizes = NULL;
    struct samples samples = { 0 };

    JSON_EACH (fork, histograms ? histograms : json_array(metric, "rawData")) {
        size_t before = samples.count;

        JSON_EACH (iteration, fork) {
            double score = iteration_score(iteration) * scale;

            if (isfinite(score))
                *ARENA_PUSH(arena, values, samples.count) = score;
        }
        if (samples.count > before)
            *ARENA_PUSH(arena, sizes, samples.launch_count) = samples.count - before;
    }
    samples.values = values;
    samples.launch_sizes = sizes;

    struct summary summary = summary_of(samples);

    summary.mean = json_number(metric, "score") * scale;
    if (samples.count == 0 && !histograms)
        summary.median = json_number(json_object(metric, "scorePercentiles"), "50.0") * scale;
    return summary;
}

/* Only in sample mode are the percentiles those of single operations. */
static void write_latencies(struct reader *reader, const cJSON *percentiles, double scale)
{
    static const char *const names[][2] = {
        { "0.0", "p0_ns" },      { "50.0", "p50_ns" },   { "90.0", "p90_ns" },
        { "95.0", "p95_ns" },    { "99.0", "p99_ns" },   { "99.9", "p999_ns" },
        { "99.99", "p9999_ns" }, { "100.0", "p100_ns" },
    };

    for (size_t i = 0; i < COUNT_OF(names); i++)
        measure_time(reader, names[i][1], json_number(percentiles, names[i][0]) * scale);
}

/* JMH writes numbers that are not finite as words in quotes. */
static bool is_score(const cJSON *item)
{
    const char *word = text_or(cJSON_GetStringValue(item), "");

    return cJSON_IsNumber(item) || text_equal(word, "NaN") || text_ends_with(word, "INF");
}

static bool write_primary(struct reader *reader, const cJSON *metric, const char *mode,
                          struct error *err)
{
    const char *spelling = NULL;

    if (!json_need_string(metric, "scoreUnit", &spelling, err))
        return false;

    struct unit unit = unit_lookup(spelling);
    struct summary summary = summarise(reader->scratch, metric, unit.scale);

    if (unit.kind != UNIT_TIME && unit.kind != UNIT_RATE)
        return error_set(err, ERROR_INPUT, "\"%s\" is neither a time nor a rate", spelling);
    if (!is_score(json_member(metric, "score")))
        return json_need_number(metric, "score", &summary.mean, err);
    JSON_EACH (fork, json_array(metric, "rawData")) {
        JSON_EACH (iteration, fork)
            if (!is_score(iteration))
                return error_set(err, ERROR_INPUT,
                                 "field \"rawData\" has a value that is not a number");
    }
    if (!isfinite(summary.mean)) {
        reader_failure(reader, "the score is not a finite number");
        return true;
    }
    if (unit.kind == UNIT_TIME) {
        reader_timing(reader, &summary);
    } else {
        reader_sampled(reader, METRIC_MEDIAN_RATE, summary.median, unit.base, BETTER_HIGHER,
                       &summary);
        reader_sampled(reader, METRIC_RATE, summary.mean, unit.base, BETTER_HIGHER, &summary);
    }
    reader_metric(reader, "score_error", json_number(metric, "scoreError") * unit.scale, unit.base,
                  BETTER_NONE);
    if (text_equal(mode, "sample"))
        write_latencies(reader, json_object(metric, "scorePercentiles"), unit.scale);
    return true;
}

static void write_secondary(struct reader *reader, const cJSON *metric)
{
    const char *mark = strstr(metric->string, OLD_MARK);
    const char *name = mark ? mark + strlen(OLD_MARK) : metric->string;
    const char *spelling = json_string(metric, "scoreUnit");
    /* The collector's profiler counts 1,024 × 1,024 bytes as a megabyte. */
    bool is_binary = text_starts_with(name, "gc.") && text_equal(spelling, "MB/sec");
    struct unit unit = unit_lookup(is_binary ? "MiB/s" : spelling);
    struct summary summary = summarise(reader->scratch, metric, unit.scale);
    struct measure measure = measure_counter(reader->scratch, name, summary.mean, unit.base);

    /* The rate of allocation rises when the code gets faster, and also when it allocates more. */
    if (text_starts_with(name, "gc."))
        measure.better = BETTER_NONE;
    /* The primary metric has the percentiles already. */
    if (text_matches("*p0.*", name) || text_ends_with(name, "p1.00"))
        return;
    if (text_equal(name, "gc.alloc.rate.norm"))
        reader_sampled(reader, METRIC_ALLOCATED_BYTES, summary.mean, "bytes", BETTER_LOWER,
                       &summary);
    else
        measure_write(reader, measure);
}

static bool read_benchmark(struct reader *reader, const cJSON *benchmark, const char *method,
                           void *context, struct error *err)
{
    static const char *const kept[] = {
        "mode",      "threads",          "forks",      "jmhVersion",      "vmName",
        "vmVersion", "warmupIterations", "warmupTime", "measurementTime", NULL,
    };
    const cJSON *parameters = json_object(benchmark, "params");
    const cJSON *primary = NULL;
    const char *mode = NULL;

    (void)context;
    if (!json_need_string(benchmark, "mode", &mode, err) ||
        !json_need_object(benchmark, "primaryMetric", &primary, err))
        return false;
    reader->runtime_version = json_string(benchmark, "jdkVersion");
    reader_begin(reader, jmh_name(reader->scratch, method, parameters, mode,
                                  json_integer(benchmark, "threads", 1)));
    parameters_copy(reader, parameters);
    meta_copy(reader, benchmark, kept);
    JSON_EACH (metric, json_object(benchmark, "secondaryMetrics"))
        write_secondary(reader, metric);
    return write_primary(reader, primary, mode, err);
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    return read_benchmarks(reader, document, "benchmark", read_benchmark, NULL, err);
}

const struct format jmh_format = {
    .name = "jmh",
    .source = "jmh",
    .title = "JMH JSON",
    .command = "java -jar benchmarks.jar -rf json -rff results.json",
    .recognises_json = recognises,
    .parse_json = parse,
};
