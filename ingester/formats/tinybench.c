/* tinybench's tasks, which a script has written as JSON. Times are in milliseconds. */
#include "ingester/formats/tinybench.h"

#include <math.h>

#include "ingester/format.h"
#include "ingester/report_json.h"

#define NS_PER_MS 1e6

/* Before version 3 the statistics of the latency were the result's own members. */
static const cJSON *latency_of(const cJSON *result)
{
    return json_object(result, "latency") ? json_object(result, "latency") : result;
}

bool tinybench_has_figures(const cJSON *result)
{
    return (json_member(latency_of(result), "critical") && json_member(latency_of(result), "df")) ||
           (json_member(latency_of(result), "mean") && json_member(result, "period") &&
            json_member(result, "totalTime"));
}

bool tinybench_add_figures(struct reader *reader, const char *name, const cJSON *result,
                           struct error *err)
{
    static const char *const tails[] = { "p75", "p99", "p995", "p999" };
    const cJSON *latency = latency_of(result);
    double rate = json_number(json_object(result, "throughput"), "mean");
    struct numbers samples;
    double mean = 0;

    if (!measure_read(reader, name, latency, "mean", &mean, err) ||
        !json_need_numbers(reader->scratch, latency, "samples", &samples, err))
        return false;

    struct summary ns = summary_scaled(samples.values, samples.count, NS_PER_MS);

    if (samples.count == 0) {
        int64_t freedom = json_integer(latency, "df", -1);

        summary_stated(&ns, latency, "sd", NS_PER_MS);
        if (json_member(latency, "p50"))
            ns.median = json_number(latency, "p50") * NS_PER_MS;
        ns.n = json_integer(latency, "samplesCount",
                            json_integer(latency, "sampleCount", freedom < 1 ? 0 : freedom + 1));
    } else {
        json_put_bool(reader->meta, "samples_sorted", true);
    }
    reader_timing(reader, &ns);
    for (size_t i = 0; i < COUNT_OF(tails); i++)
        measure_time(reader, arena_printf(reader->scratch, "%s_ns", tails[i]),
                     json_number(latency, tails[i]) * NS_PER_MS);
    reader_metric(reader, METRIC_RATE, isnan(rate) ? json_number(result, "hz") : rate, "ops/s",
                  BETTER_HIGHER);
    return true;
}

void tinybench_claim(struct reader *reader, const cJSON *result, enum vitest_export rank)
{
    reader_export(reader,
                  arena_printf(reader->scratch, "%a %a %a", json_number(result, "totalTime"),
                               json_number(latency_of(result), "mean"),
                               json_number(latency_of(result), "sd")),
                  (int)rank);
}

static const cJSON *result_of(const cJSON *task)
{
    return json_object(task, "result") ? json_object(task, "result") : task;
}

static bool is_task(const cJSON *task)
{
    return tinybench_has_figures(result_of(task)) ||
           json_string(result_of(task), "timestampProviderName");
}

/* The document itself, or the first of its members, that lists tasks. */
static const cJSON *tasks_of(const cJSON *document)
{
    JSON_EACH (item, document) {
        if (cJSON_IsArray(document) && is_task(item))
            return document;
        JSON_EACH (task, cJSON_IsObject(document) && cJSON_IsArray(item) ? item : NULL)
            if (is_task(task))
                return item;
    }
    return NULL;
}

static bool recognises(const cJSON *document)
{
    return tasks_of(document) != NULL;
}

static void choose_runtime(struct reader *reader, const cJSON *result)
{
    const char *version = json_string(result, "runtimeVersion");

    if (!json_string(result, "runtime"))
        return;
    reader->runtime = text_slug(reader->scratch, json_string(result, "runtime"));
    reader->runtime_version =
        text_equal(version, "unknown") ? NULL : text_or(text_after(version, "v"), version);
}

static bool read_task(struct reader *reader, const cJSON *task, const char *name, void *suite,
                      struct error *err)
{
    const cJSON *result = result_of(task);
    const char *state = json_string(result, "state");
    const cJSON *error = json_member(result, "error");

    reader_begin(reader, text_is_empty(suite)
                             ? name
                             : arena_printf(reader->scratch, "%s/%s", (const char *)suite, name));
    if (error && !cJSON_IsNull(error))
        reader_failure(reader, text_or(cJSON_GetStringValue(error),
                                       text_or(json_string(error, "message"), "the task threw")));
    else if (state && !text_equal(state, "completed"))
        reader_failure(reader, arena_printf(reader->scratch, "the task's state is \"%s\"", state));
    else if (json_is_true(result, "aborted"))
        reader_failure(reader, "the task was aborted");
    else
        return tinybench_add_figures(reader, name, result, err);
    return true;
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    const cJSON *tasks = tasks_of(document);

    if (!json_member(json_first(tasks), "name")) {
        error_record(err, ERROR_INPUT, "the results have no names, as in bench.results");
        return error_hint(err, "write bench.tasks.map(t => ({ name: t.name, ...t.result }))");
    }
    /* A task that threw may not name the runtime that the others do. */
    JSON_EACH (task, tasks)
        choose_runtime(reader, result_of(task));
    return read_benchmarks(reader, tasks, "name", read_task, (void *)json_string(document, "name"),
                           err);
}

const struct format tinybench_format = {
    .name = "tinybench",
    .source = TINYBENCH_SOURCE,
    .title = "tinybench JSON",
    .command = "console.log(JSON.stringify(bench.tasks.map(t => ({ name: t.name, ...t.result }))))",
    .recognises_json = recognises,
    .parse_json = parse,
};
