/* The timing loop that js2il runs under mitata's name: a whole suite, or one runner's line. */
#include <math.h>

#include "base/timestamp.h"
#include "ingester/format.h"

#define MILLISECOND_NS 1e6

static bool is_run(const cJSON *run)
{
    return json_string(run, "runtime") &&
           (json_member(run, "iterations") ||
            json_member(json_first(json_array(run, "benchmarks")), "avgNs"));
}

static bool recognises(const cJSON *document)
{
    const cJSON *runs = json_array(document, "runs");
    const cJSON *first = json_first(runs);

    return is_run(first) || (json_string(first, "runtime") && json_array(first, "benchmarks")) ||
           (runs && json_string(document, "benchmark") && json_string(document, "timestamp")) ||
           (json_array(document, "benchmarks") && is_run(document));
}

static double either_number(const cJSON *entry, const char *key, const char *other_key)
{
    return json_number(entry, json_member(entry, key) ? key : other_key);
}

/* Several engines have only a millisecond clock, whose readings carry some rounding error. */
static bool counts_milliseconds(const cJSON *entries)
{
    JSON_EACH (entry, entries) {
        double total = either_number(entry, "totalNs", "total_ns");

        if (!json_member(entry, "totalNs") && !json_member(entry, "total_ns"))
            return false;
        if (fabs(remainder(total, MILLISECOND_NS)) > MILLISECOND_NS / 1000)
            return false;
    }
    return true;
}

static void add_timing(struct reader *reader, const char *name, double average, double total)
{
    if (average > 0) {
        reader_metric(reader, "avg_ns", average, "ns", BETTER_LOWER);
        reader_metric(reader, "total_ns", total, "ns", BETTER_LOWER);
        return;
    }
    json_put_bool(reader->meta, "below_clock_resolution", true);
    reader_warn(reader, "\"%s\" on %s was too quick for the clock, so it has no time", name,
                reader->runtime);
}

static bool read_entry(struct reader *reader, const cJSON *entry, const char *name,
                       double iterations, struct error *err)
{
    const cJSON *error = json_member(entry, "error");
    double total = either_number(entry, "totalNs", "total_ns");
    double average = either_number(entry, "avgNs", "avg_ns");
    const char *message = text_or(json_string(error, "message"), cJSON_GetStringValue(error));

    if (isnan(average) && iterations >= 1)
        average = total / iterations;
    if (cJSON_IsObject(error) || !text_is_empty(message) ||
        (isnan(average) && cJSON_IsNull(json_member(entry, "avgNs")))) {
        reader_failure(reader, text_is_empty(message) ? NULL : message);
        return true;
    }
    if (isnan(average) && !json_need_number(entry, "avgNs", &average, err))
        return error_wrap(err, "benchmark \"%s\"", name);
    add_timing(reader, name, average, total);
    reader_metric(reader, "iterations", iterations, "count", BETTER_NONE);
    return true;
}

static bool read_run(struct reader *reader, const cJSON *run, const char *suite, struct error *err)
{
    const cJSON *entries;

    if (!json_need_string(run, "runtime", &reader->runtime, err) ||
        !json_need_array(run, "benchmarks", &entries, err))
        return false;

    bool is_coarse = counts_milliseconds(entries);

    JSON_EACH (entry, entries) {
        int64_t usual = json_integer(run, "iterations", 1);
        double iterations = (double)json_integer(entry, "iterations", usual);
        const char *name;

        if (!json_need_string(entry, "name", &name, err))
            return error_wrap(err, "runtime \"%s\"", reader->runtime);
        reader_begin(reader, name);
        json_put_string(reader->meta, "benchmark", suite);
        json_put_string(reader->meta, "script", json_string(run, "script"));
        json_put_integer(reader->meta, "runner_iterations", usual);
        if (is_coarse && iterations >= 1)
            json_put_number(reader->meta, "tick_ns", MILLISECOND_NS / iterations);
        if (!read_entry(reader, entry, name, iterations, err))
            return false;
    }
    return true;
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    if (!json_array(document, "runs"))
        return read_run(reader, document, NULL, err);
    if (!timestamp_parse(json_string(document, "timestamp"), &reader->run.run_at))
        reader->run.run_at = 0;
    JSON_EACH (run, json_array(document, "runs"))
        if (!read_run(reader, run, json_string(document, "benchmark"), err))
            return false;
    return true;
}

const struct format js2il_format = {
    .name = "js2il",
    .source = "mitata",
    .title = "js2il's mitata suite",
    .command = "js2il's runner in tests/performance/mitata, which writes results.json",
    .default_input = "tests/performance/mitata/results.json",
    .recognises_json = recognises,
    .parse_json = parse,
};
