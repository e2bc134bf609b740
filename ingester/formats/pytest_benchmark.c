/* pytest-benchmark's report. Times are in seconds per call. */
#include "ingester/format.h"
#include "ingester/report_json.h"

static bool recognises(const cJSON *document)
{
    const cJSON *machine = json_object(document, "machine_info");
    const cJSON *first = json_first(json_array(document, "benchmarks"));

    return machine && (json_member(machine, "python_implementation_version") ||
                       json_member(document, "commit_info") || json_member(first, "fullname"));
}

static void read_machine(struct reader *reader, const cJSON *machine)
{
    const cJSON *cpu = json_object(machine, "cpu");

    reader_system(reader, json_string(machine, "system"), json_string(machine, "machine"));
    reader->host.os_release = json_string(machine, "release");
    reader->host.cpu_model = text_or(json_string(cpu, "brand_raw"), json_string(cpu, "brand"));
    reader->host.cpu_logical_cores = json_integer(cpu, "count", 0);
    reader->runtime_version = json_string(machine, "python_version");
}

static bool read_benchmark(struct reader *reader, const cJSON *benchmark, const char *name,
                           void *document, struct error *err)
{
    static const char *const quartiles[] = { "q1", "q3", "iqr" };
    static const char *const kept[] = { "group", "extra_info", NULL };
    static const char *const of_machine[] = { "python_implementation", NULL };
    static const char *const of_report[] = { "datetime", NULL };
    const cJSON *stats = NULL;
    struct numbers data;
    double mean = 0;

    if (!json_need_object(benchmark, "stats", &stats, err) ||
        !json_need_numbers(reader->scratch, stats, "data", &data, err) ||
        (data.count == 0 && !measure_read(reader, name, stats, "mean", &mean, err)))
        return false;

    struct summary ns = summary_scaled(data.values, data.count, NS_PER_SECOND);

    if (data.count == 0) {
        summary_stated(&ns, stats, "stddev", NS_PER_SECOND);
        ns.n = json_integer(stats, "rounds", 0);
    }
    reader_begin(reader, name);
    parameters_copy(reader, json_object(benchmark, "params"));
    meta_copy(reader, benchmark, kept);
    meta_copy(reader, json_object(document, "machine_info"), of_machine);
    meta_copy(reader, document, of_report);
    reader_timing(reader, &ns);
    for (size_t i = 0; i < COUNT_OF(quartiles); i++)
        measure_time(reader, arena_printf(reader->scratch, "%s_ns", quartiles[i]),
                     json_number(stats, quartiles[i]) * NS_PER_SECOND);
    reader_metric(reader, METRIC_RATE, json_number(stats, "ops"), "ops/s", BETTER_HIGHER);
    return true;
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    const cJSON *benchmarks = NULL;

    read_machine(reader, json_object(document, "machine_info"));
    return json_need_array(document, "benchmarks", &benchmarks, err) &&
           read_benchmarks(reader, benchmarks, "fullname", read_benchmark, (void *)document, err);
}

const struct format pytest_benchmark_format = {
    .name = "pytest-benchmark",
    .source = "pytest-benchmark",
    .title = "pytest-benchmark JSON",
    .command = "pytest --benchmark-json=results.json",
    .recognises_json = recognises,
    .parse_json = parse,
};
