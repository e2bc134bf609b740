/*
 * tracelite's workload summary: each operation's latency, and each workload's memory and fan-out.
 */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/map.h"
#include "ingester/formats/tracelite.h"
#include "ingester/sample_set.h"

#define NS_PER_US 1000.0
#define BYTES_PER_MB 1048576.0

/* A figure in our units. `stem` is tracelite's key, whose ending may give its unit. */
static void write_figure(struct reader *reader, const char *stem, const char *suffix, double value)
{
    struct arena *arena = reader->scratch;
    size_t length = strlen(stem);

    if (text_ends_with(stem, "_us"))
        measure_time(reader, arena_printf(arena, "%.*s%s_ns", (int)length - 3, stem, suffix),
                     value * NS_PER_US);
    else if (text_ends_with(stem, "_mb"))
        reader_metric(reader, arena_printf(arena, "%.*s%s_bytes", (int)length - 3, stem, suffix),
                      round(value * BYTES_PER_MB), "bytes", BETTER_LOWER);
    else if (strstr(stem, "_bytes"))
        reader_metric(reader, arena_printf(arena, "%s%s", stem, suffix), value, "bytes",
                      BETTER_LOWER);
    else
        measure_write(reader, measure_custom(arena, arena_printf(arena, "%s%s", stem, suffix),
                                             value, "count"));
}

static void write_figures(struct reader *reader, const cJSON *object, const char *suffix)
{
    JSON_EACH (figure, object)
        write_figure(reader, figure->string, suffix, cJSON_GetNumberValue(figure));
}

static void write_resources(struct reader *reader, const cJSON *workload)
{
    const cJSON *memory = json_object(workload, "memory");
    const cJSON *counters = json_object(memory, "profile_counters_delta");

    write_figures(reader, memory, "");
    write_figures(reader, json_object(memory, "diagnostics_before"), "_before");
    write_figures(reader, json_object(memory, "diagnostics_after"), "_after");
    write_figures(reader, json_object(memory, "diagnostics_delta"), "");
    write_figures(reader, counters, "");
    JSON_EACH (figure, json_object(memory, "allocation_delta"))
        if (!json_member(counters, figure->string))
            write_figure(reader, figure->string, "", cJSON_GetNumberValue(figure));
    JSON_EACH (fanout, json_object(workload, "fanout_summary")) {
        const char *stem = arena_printf(reader->scratch, "fanout_%s", fanout->string);

        JSON_EACH (statistic, cJSON_IsObject(fanout) ? fanout : NULL)
            if (!text_equal(statistic->string, "count"))
                write_figure(reader, stem, arena_printf(reader->scratch, "_%s", statistic->string),
                             cJSON_GetNumberValue(statistic));
    }
}

/* A workload lists the samples of all its operations together, or only their number. */
static void sort_samples(struct sample_set *operations, const cJSON *workload)
{
    JSON_EACH (sample, json_array(workload, "samples")) {
        sample_set_add(operations,
                       sample_set_benchmark(operations, text_or(json_string(sample, "op"), "")),
                       (struct measure){ .metric = METRIC_MEDIAN_NS,
                                         .value = json_number(sample, "total_us") * NS_PER_US });
    }
}

static bool write_latency(struct reader *reader, const cJSON *operation,
                          const struct sampled_benchmark *sampled, struct error *err)
{
    struct summary ns = sampled->metric_count
                            ? summary_scaled(sampled->metrics->values, sampled->metrics->count, 1)
                            : summary_scaled(NULL, 0, 1);
    double median = 0;

    if (!json_need_number(operation, "median_us", &median, err))
        return false;
    ns.n = json_integer(operation, "count", ns.n);
    ns.median = median * NS_PER_US;
    ns.mean = json_number(operation, "mean_us") * NS_PER_US;
    ns.min = json_number(operation, "min_us") * NS_PER_US;
    ns.max = json_number(operation, "max_us") * NS_PER_US;
    json_put_number(reader->meta, "tick_ns", NS_PER_US);
    reader_timing(reader, &ns);
    measure_time(reader, "p90_ns", json_number(operation, "p90_us") * NS_PER_US);
    measure_time(reader, "p99_ns", json_number(operation, "p99_us") * NS_PER_US);
    measure_time(reader, "work_median_ns", json_number(operation, "work_us_median") * NS_PER_US);
    measure_time(reader, "dispatch_floor_ns",
                 json_number(operation, "dispatch_floor_us") * NS_PER_US);
    measure_count(reader, "count", json_number(operation, "count"));
    return true;
}

static bool read_workload(struct reader *reader, const cJSON *workload, const char *fault,
                          struct error *err)
{
    struct sample_set operations = { .arena = reader->scratch };

    sort_samples(&operations, workload);
    JSON_EACH (operation, json_object(workload, "summary")) {
        reader_begin(reader,
                     arena_printf(reader->scratch, "%s/%s", workload->string, operation->string));
        json_put_string(reader->meta, "workload", workload->string);
        json_put_string(reader->meta, "operation", operation->string);
        if (fault)
            reader_failure(reader, fault);
        else if (!write_latency(reader, operation,
                                sample_set_benchmark(&operations, operation->string), err))
            return error_wrap(err, "operation \"%s\"", operation->string);
    }
    if (!fault) {
        reader_begin(reader, workload->string);
        json_put_string(reader->meta, "workload", workload->string);
        write_resources(reader, workload);
    }
    return true;
}

/* Lost or unmatched events make every figure of the trace untrustworthy. */
static const char *fault_of(struct arena *arena, const cJSON *summary)
{
    struct strings counts = { 0 };

    JSON_EACH (counter, json_object(json_object(summary, "trace"), "diagnostics")) {
        if (cJSON_GetNumberValue(counter) > 0)
            strings_add(arena, &counts,
                        arena_printf(arena, "%s is %.0f", counter->string, counter->valuedouble));
    }
    return counts.count ? arena_printf(arena, "the trace is unhealthy: %s",
                                       strings_join(arena, &counts, ", "))
                        : NULL;
}

/* No file names its run, but its latencies tell it from any other. */
static const char *fingerprint(struct arena *arena, const cJSON *workloads)
{
    uint64_t sum = 0;

    JSON_EACH (workload, workloads) {
        JSON_EACH (operation, json_object(workload, "summary")) {
            JSON_EACH (figure, cJSON_IsObject(operation) ? operation : NULL) {
                sum +=
                    hash_text(arena_printf(arena, "%s/%s/%s=%.17g", workload->string,
                                           operation->string, figure->string, figure->valuedouble));
            }
        }
    }
    return sum ? arena_printf(arena, "tracelite workloads %" PRIx64, sum) : NULL;
}

bool tracelite_read_workloads(struct reader *reader, const cJSON *summary, enum tracelite_rank rank,
                              struct error *err)
{
    const char *fault = fault_of(reader->scratch, summary);
    const cJSON *workloads = NULL;

    if (!json_need_object(summary, "workloads", &workloads, err))
        return false;
    reader_export(reader, fingerprint(reader->scratch, workloads), (int)rank);
    reader->runtime = NULL;
    JSON_EACH (workload, workloads)
        if (!read_workload(reader, workload, fault, err))
            return error_wrap(err, "workload \"%s\"", workload->string);
    return true;
}
