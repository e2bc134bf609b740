#include "ingester/formats/criterion.h"
#include "ingester/report_json.h"

#include <math.h>

bool criterion_samples(struct arena *arena, const cJSON *object, const char *counts_key,
                       const char *totals_key, struct summary *out, struct error *err)
{
    struct numbers counts;
    struct numbers totals;

    if (!json_need_numbers(arena, object, counts_key, &counts, err) ||
        !json_need_numbers(arena, object, totals_key, &totals, err))
        return false;
    if (counts.count != totals.count || counts.count == 0)
        return error_set(err, ERROR_INPUT, "\"%s\" has %zu values and \"%s\" has %zu", counts_key,
                         counts.count, totals_key, totals.count);
    for (size_t i = 0; i < counts.count; i++) {
        if (counts.values[i] < 1)
            return error_set(err, ERROR_INPUT, "sample %zu has no iterations", i + 1);
        totals.values[i] /= counts.values[i];
    }
    *out = summary_scaled(totals.values, totals.count, 1);
    return true;
}

void criterion_write_rate(struct reader *reader, const char *what, double amount, double median_ns)
{
    reader_metric(reader, arena_printf(reader->scratch, "%s_per_second", what),
                  amount * 1e9 / median_ns, arena_printf(reader->scratch, "%s/s", what),
                  BETTER_HIGHER);
}

void criterion_write_untimed(struct reader *reader, const struct summary *summary, const char *unit)
{
    reader_sampled(reader, "median", summary->median, unit, BETTER_LOWER, summary);
    reader_sampled(reader, "mean", summary->mean, unit, BETTER_LOWER, summary);
}

static void write_throughput(struct reader *reader, const cJSON *throughput, double median_ns)
{
    const cJSON *both = json_object(throughput, "ElementsAndBytes");

    criterion_write_rate(reader, "bytes", json_number(throughput, "Bytes"), median_ns);
    criterion_write_rate(reader, "bytes", json_number(throughput, "BytesDecimal"), median_ns);
    criterion_write_rate(reader, "bytes", json_number(both, "bytes"), median_ns);
    criterion_write_rate(reader, "elements", json_number(throughput, "Elements"), median_ns);
    criterion_write_rate(reader, "elements", json_number(both, "elements"), median_ns);
    criterion_write_rate(reader, "bits", json_number(throughput, "Bits"), median_ns);
}

/* Up to criterion 0.3.2 the keys were in camel case. */
static double estimate(const cJSON *estimates, const char *key, const char *old_key)
{
    const cJSON *found = json_object(estimates, key);

    return json_number(found ? found : json_object(estimates, old_key), "point_estimate");
}

bool criterion_write(struct reader *reader, const cJSON *benchmark, const cJSON *estimates,
                     const struct summary *samples, struct error *err)
{
    static const char *const parts[] = { "group_id", "function_id", "value_str", NULL };
    struct summary ns = samples ? *samples : summary_scaled(NULL, 0, 1);

    if (!samples) {
        ns.median = estimate(estimates, "median", "Median");
        ns.mean = estimate(estimates, "mean", "Mean");
        ns.stddev = estimate(estimates, "std_dev", "StdDev");
    }
    if (isnan(ns.median))
        return error_set(err, ERROR_INPUT, "the estimate of the median is missing");
    meta_copy(reader, benchmark, parts);
    reader_timing(reader, &ns);
    measure_time(reader, "slope_ns", estimate(estimates, "slope", "Slope"));
    measure_time(reader, "mad_ns", estimate(estimates, "median_abs_dev", "MedianAbsDev"));
    write_throughput(reader, json_object(benchmark, "throughput"), ns.median);
    return true;
}
