/*
 * Google Benchmark's JSON report: an entry for each repetition, then entries for their aggregates.
 */
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/words.h"
#include "ingester/format.h"
#include "ingester/report_json.h"
#include "ingester/sample_set.h"

/* The entries of one benchmark that are not samples. */
struct outline {
    const cJSON *first;
    const cJSON *median;
    const cJSON *mean;
    const cJSON *stddev;
};

static bool recognises(const cJSON *document)
{
    const cJSON *context = json_object(document, "context");
    const cJSON *first = json_first(json_array(document, "benchmarks"));

    return json_member(context, "num_cpus") ||
           (json_member(context, "executable") && json_member(context, "date")) ||
           (context && (json_member(first, "real_time") || json_member(first, "run_type")));
}

static bool is_counter(const cJSON *member)
{
    /* Tools that rewrite a report spell infinity as the largest double. */
    return cJSON_IsNumber(member) && fabs(member->valuedouble) < DBL_MAX &&
           !words_contain("family_index|per_family_instance_index|repetitions|repetition_index|"
                          "threads|iterations|real_time|cpu_time",
                          member->string);
}

static struct measure counter_measure(struct arena *arena, const cJSON *counter)
{
    static const char *const known[][3] = {
        { "bytes_per_second", "bytes_per_second", "bytes/s" },
        { "items_per_second", "items_per_second", "items/s" },
        { "allocs_per_iter", "allocations", "allocs" },
        { "max_bytes_used", "max_bytes_used", "bytes" },
        { "total_allocated_bytes", "total_allocated_bytes", "bytes" },
        { "net_heap_growth", "net_heap_growth", "bytes" },
    };

    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (text_equal(counter->string, known[i][0]))
            return measure_in(known[i][1], counter->valuedouble, known[i][2]);
    return measure_counter(arena, counter->string, counter->valuedouble, NULL);
}

static const char *time_unit(const cJSON *entry)
{
    return text_or(json_string(entry, "time_unit"), "ns");
}

static double real_ns(const cJSON *entry)
{
    return json_number(entry, "real_time") * unit_lookup(time_unit(entry)).scale;
}

/* Before 1.5 nothing but its name marks an aggregate. Gives its kind, and its benchmark's name. */
static const char *old_aggregate(const struct sample_set *set, const char **name)
{
    const char *suffix = strrchr(*name, '_');

    if (!suffix || !words_contain("_mean|_median|_stddev", suffix))
        return NULL;

    const char *stem = arena_strndup(set->arena, *name, (size_t)(suffix - *name));

    if (text_starts_with(suffix, "_m") && !map_get(&set->index, stem, NULL))
        return NULL;
    *name = stem;
    return suffix + 1;
}

static bool add_sample(struct reader *reader, struct sample_set *set,
                       struct sampled_benchmark *benchmark, const cJSON *entry, struct error *err)
{
    double real_time = 0;
    double scale = 0;

    if (!measure_read(reader, benchmark->name, entry, "real_time", &real_time, err) ||
        !time_unit_scale(time_unit(entry), &scale, err))
        return false;
    sample_set_add(set, benchmark, measure_in(METRIC_MEDIAN_NS, real_time * scale, "ns"));
    sample_set_add(set, benchmark,
                   measure_in("cpu_ns", json_number(entry, "cpu_time") * scale, "ns"));
    JSON_EACH (member, entry)
        if (is_counter(member))
            sample_set_add(set, benchmark, counter_measure(set->arena, member));
    return true;
}

/* Two benchmarks can be registered under one name. Their indexes differ, where they have any. */
static bool is_namesake(const struct outline *known, const cJSON *entry, const char *aggregate)
{
    static const char *const indexes[] = { "family_index", "per_family_instance_index" };

    for (size_t i = 0; i < COUNT_OF(indexes); i++)
        if (json_integer(entry, indexes[i], 0) != json_integer(known->first, indexes[i], 0))
            return true;
    if (json_member(entry, indexes[0]))
        return false;
    return aggregate ? text_equal(aggregate, "mean") && known->mean
                     : json_integer(entry, "repetition_index", -1) == 0;
}

static bool add_entry(struct reader *reader, const cJSON *entry, const char *name, void *context,
                      struct error *err)
{
    struct sample_set *set = context;
    const char *aggregate = json_string(entry, "aggregate_name");

    if (json_member(entry, "big_o") || json_member(entry, "rms"))
        return true;
    if (!json_member(entry, "run_type"))
        aggregate = old_aggregate(set, &name);

    struct sampled_benchmark *benchmark =
        sample_set_benchmark(set, text_or(json_string(entry, "run_name"), name));

    if (benchmark->detail && is_namesake(benchmark->detail, entry, aggregate))
        benchmark = sample_set_add_benchmark(set, benchmark->name);
    if (!benchmark->detail)
        benchmark->detail = arena_copy(reader->scratch, &(struct outline){ .first = entry }, 1,
                                       sizeof(struct outline));

    struct outline *outline = benchmark->detail;

    if (json_is_true(entry, "error_occurred"))
        benchmark->failure = text_or(json_string(entry, "error_message"), "an error occurred");
    else if (text_equal(aggregate, "median"))
        outline->median = entry;
    else if (text_equal(aggregate, "mean"))
        outline->mean = entry;
    else if (text_equal(aggregate, "stddev"))
        outline->stddev = entry;
    else if (!aggregate && !json_is_true(entry, "skipped"))
        return add_sample(reader, set, benchmark, entry, err);
    return true;
}

static bool write_aggregates(struct reader *reader, const struct outline *outline,
                             struct error *err)
{
    const cJSON *central = outline->median ? outline->median : outline->mean;
    struct summary ns = summary_scaled(NULL, 0, 1);
    double real_time = 0;
    double scale = 0;

    if (!json_need_number(central, "real_time", &real_time, err) ||
        !time_unit_scale(time_unit(central), &scale, err))
        return false;
    ns.n = json_integer(central, "iterations", 0);
    ns.median = real_ns(outline->median);
    ns.mean = real_ns(outline->mean);
    ns.stddev = real_ns(outline->stddev);
    reader_timing(reader, &ns);
    measure_time(reader, "cpu_ns", json_number(central, "cpu_time") * scale);
    JSON_EACH (member, central)
        if (is_counter(member))
            measure_write(reader, counter_measure(reader->scratch, member));
    return true;
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    static const char *const of_context[] = {
        "date", "library_version", "library_build_type", "cpu_scaling_enabled", "mhz_per_cpu", NULL,
    };
    static const char *const of_entry[] = { "threads", "label", NULL };
    const cJSON *context = json_object(document, "context");
    const cJSON *entries = NULL;
    struct sample_set set = { .arena = reader->scratch };

    if (!json_need_array(document, "benchmarks", &entries, err) ||
        !read_benchmarks(reader, entries, "name", add_entry, &set, err))
        return false;
    reader_report(reader, text_or(json_string(context, "executable"), ""));
    reader->host.cpu_logical_cores = json_integer(context, "num_cpus", 0);
    for (size_t i = 0; i < set.count; i++) {
        const struct sampled_benchmark *benchmark = &set.benchmarks[i];
        const struct outline *outline = benchmark->detail;

        reader_begin(reader, benchmark->name);
        meta_copy(reader, context, of_context);
        meta_copy(reader, outline->first, of_entry);
        if (text_equal(json_string(context, "library_build_type"), "debug"))
            json_put_bool(reader->meta, "debug_build", true);
        if (benchmark->failure || benchmark->metric_count)
            sample_set_write(reader, benchmark);
        else if (json_is_true(outline->first, "skipped"))
            measure_skip(reader, json_string(outline->first, "skip_message"));
        else if ((outline->median || outline->mean) && !write_aggregates(reader, outline, err))
            return error_wrap(err, "benchmark \"%s\"", benchmark->name);
    }
    return true;
}

const struct format google_benchmark_format = {
    .name = "google-benchmark",
    .source = "google-benchmark",
    .title = "Google Benchmark JSON",
    .command = "./bench --benchmark_repetitions=10 --benchmark_out=results.json",
    .recognises_json = recognises,
    .parse_json = parse,
};
