/* What bounds a workload, by tracelite's thresholds, for any rows that have its metrics. */
#include <math.h>

#include "base/metric.h"
#include "explain/insights/inspection.h"

#define DISPATCH_BOUND_WORK_NS 1e3
#define DISPATCH_BOUND_SHARE 0.10
#define WORK_BOUND_WORK_NS 1e4
#define WORK_BOUND_SHARE 0.50
#define NOISY_P99_FACTOR 5.0
#define NOISY_MAXIMUM_FACTOR 25.0
#define HEAVY_MEMORY_BYTES (5 * 0x1p20)
#define NOISY_VARIATION 0.15
#define HARNESS_BOUND_NS 5e7
#define HARNESS_BOUND_FACTOR 3.0
#define SQLITE_BOUND_SHARE 0.55

enum { FEWEST_FOR_TAILS = 100 };

static void inspect_floor(struct inspection *inspection, double median)
{
    double floor_ns = benchmark_value(inspection->head, "dispatch_floor_ns");
    double work = benchmark_value(inspection->head, "work_median_ns");
    double share = work / median;
    bool is_dispatch_bound = work <= DISPATCH_BOUND_WORK_NS || share <= DISPATCH_BOUND_SHARE;

    if (isnan(floor_ns) ||
        !(is_dispatch_bound || (work >= WORK_BOUND_WORK_NS && share >= WORK_BOUND_SHARE)))
        return;
    inspection_report(inspection, is_dispatch_bound ? INSIGHT_DISPATCH_BOUND : INSIGHT_WORK_BOUND,
                      is_dispatch_bound ? -share : share,
                      FACTS({ "median_ns", median }, { "dispatch_floor_ns", floor_ns },
                            { "work_median_ns", work }),
                      "the median of %s leaves %s of work (%.0f%%) above a dispatch floor of %s",
                      inspection_amount(inspection, median, "ns"),
                      inspection_amount(inspection, work, "ns"), 100 * share,
                      inspection_amount(inspection, floor_ns, "ns"));
}

static void inspect_tail(struct inspection *inspection, const struct row *median)
{
    double p99 = benchmark_value(inspection->head, "p99_ns");
    double maximum = benchmark_value(inspection->head, "max_ns");

    if (fmax((double)median->n, benchmark_value(inspection->head, "count")) < FEWEST_FOR_TAILS ||
        isnan(p99) || isnan(maximum) ||
        (p99 < NOISY_P99_FACTOR * median->value && maximum < NOISY_MAXIMUM_FACTOR * median->value))
        return;
    inspection_report(
        inspection, INSIGHT_TAIL_NOISY, p99 / median->value,
        FACTS({ "median_ns", median->value }, { "p99_ns", p99 }, { "max_ns", maximum }),
        "p99 is %.1f times the median of %s, and the maximum %.0f times", p99 / median->value,
        inspection_amount(inspection, median->value, "ns"), maximum / median->value);
}

static void inspect_memory(struct inspection *inspection)
{
    double resident = benchmark_value(inspection->head, "rss_delta_bytes");
    double rows = fmax(0, benchmark_value(inspection->head, "rows_decoded"));
    double cells = fmax(0, benchmark_value(inspection->head, "cells_decoded"));
    double wal = benchmark_value(inspection->head, "wal_bytes_delta");
    struct strings signs = { 0 };

    if (fabs(resident) >= HEAVY_MEMORY_BYTES)
        strings_note(&inspection->scratch, &signs, "resident memory %s by %s",
                     resident > 0 ? "grew" : "shrank",
                     inspection_amount(inspection, fabs(resident), "bytes"));
    /* The workload that measures the floor decodes a row only so as to make a round trip. */
    if ((rows > 0 || cells > 0) && !text_equal(inspection->head->rows[0]->name, "noop"))
        strings_note(&inspection->scratch, &signs, "%.0f rows and %.0f cells were decoded", rows,
                     cells);
    if (signs.count)
        inspection_report(inspection, INSIGHT_MEMORY_HEAVY, fabs(resident),
                          FACTS({ "rss_delta_bytes", resident }, { "rows_decoded", rows },
                                { "cells_decoded", cells }),
                          "%s", strings_join(&inspection->scratch, &signs, ", and "));
    if (wal > 0)
        inspection_report(inspection, INSIGHT_WAL_GROWTH, wal, FACTS({ "wal_bytes_delta", wal }),
                          "the write-ahead log grew by %s",
                          inspection_amount(inspection, wal, "bytes"));
}

static void inspect_scenario(struct inspection *inspection, const struct row *measured)
{
    double time = measured->value;
    double harness = benchmark_value(inspection->head, "child_elapsed_ns") - time;
    double stepping = benchmark_value(inspection->head, "sqlite3_step_total_ns");
    const char *amount = inspection_amount(inspection, time, "ns");

    if (measured->stddev > NOISY_VARIATION * time)
        inspection_report(inspection, INSIGHT_NOISY, measured->stddev / time,
                          FACTS({ "measured_elapsed_ns", time }, { "stddev_ns", measured->stddev }),
                          "its repetitions vary by %.0f%% around %s", 100 * measured->stddev / time,
                          amount);
    if (harness >= HARNESS_BOUND_NS && harness >= HARNESS_BOUND_FACTOR * time)
        inspection_report(inspection, INSIGHT_HARNESS_BOUND, harness / time,
                          FACTS({ "measured_elapsed_ns", time }, { "harness_ns", harness }),
                          "the process spends %s outside a timed phase of %s",
                          inspection_amount(inspection, harness, "ns"), amount);
    if (stepping >= SQLITE_BOUND_SHARE * time)
        inspection_report(
            inspection, INSIGHT_SQLITE_BOUND, stepping / time,
            FACTS({ "measured_elapsed_ns", time }, { "sqlite3_step_total_ns", stepping }),
            "sqlite3_step takes %s, against a timed phase of %s",
            inspection_amount(inspection, stepping, "ns"), amount);
}

void inspect_workload(struct inspection *inspection)
{
    const struct row *median = benchmark_row(inspection->head, METRIC_MEDIAN_NS);
    const struct row *measured = benchmark_row(inspection->head, "measured_elapsed_ns");

    if (median && median->value > 0) {
        inspect_floor(inspection, median->value);
        /* Among a microbenchmark's many thousand samples, one collector pause is no news. */
        if (text_equal(median->source, "tracelite") || source_is_free_form(median->source))
            inspect_tail(inspection, median);
    }
    if (measured && measured->value > 0)
        inspect_scenario(inspection, measured);
    inspect_memory(inspection);
}
