/* Vitest's benchmark report. Times are in milliseconds. */
#include "ingester/format.h"
#include "ingester/report_json.h"

#define NS_PER_MS 1e6

static bool recognises(const cJSON *document)
{
    return json_string(json_first(json_array(document, "files")), "filepath") != NULL;
}

static bool read_benchmark(struct reader *reader, const cJSON *benchmark, const char *name,
                           void *group, struct error *err)
{
    static const char *const tails[] = { "p75", "p99", "p995", "p999" };
    struct numbers samples;
    double mean = 0;

    reader_begin(reader, arena_printf(reader->scratch, "%s > %s", (const char *)group, name));
    if (!json_member(benchmark, "mean") && !json_member(benchmark, "hz")) {
        reader_failure(reader, "the benchmark threw an error");
        return true;
    }
    if (!measure_read(reader, name, benchmark, "mean", &mean, err) ||
        !json_need_numbers(reader->scratch, benchmark, "samples", &samples, err))
        return false;

    struct summary ns = summary_scaled(samples.values, samples.count, NS_PER_MS);

    if (samples.count == 0) {
        ns.n = json_integer(benchmark, "sampleCount", 0);
        summary_stated(&ns, benchmark, "sd", NS_PER_MS);
    }
    reader_timing(reader, &ns);
    for (size_t i = 0; i < COUNT_OF(tails); i++)
        measure_time(reader, arena_printf(reader->scratch, "%s_ns", tails[i]),
                     json_number(benchmark, tails[i]) * NS_PER_MS);
    reader_metric(reader, METRIC_RATE, json_number(benchmark, "hz"), "ops/s", BETTER_HIGHER);
    return true;
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    JSON_EACH (file, json_array(document, "files")) {
        JSON_EACH (group, json_array(file, "groups")) {
            const cJSON *benchmarks = NULL;
            const char *name = NULL;

            if (!json_need_string(group, "fullName", &name, err) ||
                !json_need_array(group, "benchmarks", &benchmarks, err) ||
                !read_benchmarks(reader, benchmarks, "name", read_benchmark, (void *)name, err))
                return false;
        }
    }
    return true;
}

const struct format vitest_format = {
    .name = "vitest",
    .source = "vitest",
    .title = "Vitest bench JSON",
    .command = "vitest bench --run --outputJson results.json",
    .recognises_json = recognises,
    .parse_json = parse,
};
