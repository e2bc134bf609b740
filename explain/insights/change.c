/* What else differs between two sides of a benchmark, and may be why its time does. */
#include <math.h>
#include <string.h>

#include "base/metric.h"
#include "base/run_environment.h"
#include "explain/insights/inspection.h"

/* The gate's defaults for a change that counts. */
#define SMALLEST_CHANGE 0.05
#define SMALLEST_BYTES 8.0
/* A difference of fewer clock ticks than this may be rounding. */
#define SMALLEST_TICKS 3.0
/* Resident memory differs by a few megabytes between runs of the same code. */
#define SMALLEST_RESIDENT_BYTES (5 * 0x1p20)
#define SMALLEST_MEMORY_GROWTH 0.25

/* 1 for a rise that counts, -1 for such a fall, else 0. */
static int direction(double base, double head, double smallest)
{
    double change = head - base;

    if (!(fabs(change) > SMALLEST_CHANGE * fmin(fabs(base), fabs(head))) || fabs(change) < smallest)
        return 0;
    return change > 0 ? 1 : -1;
}

static const char *from_to(struct inspection *inspection, double base, double head,
                           const char *unit)
{
    return arena_printf(&inspection->scratch, "from %s to %s",
                        inspection_amount(inspection, base, unit),
                        inspection_amount(inspection, head, unit));
}

/* The central metric of the two sides, and which way the time went. */
struct movement {
    const struct row *head;
    double base;
    int direction;
};

static bool report_if_moved_along(struct inspection *inspection, enum insight_kind kind,
                                  const struct movement *time, const struct row *row,
                                  double smallest)
{
    double before = row ? benchmark_value(inspection->base, row->metric) : NAN;

    if (!row || direction(before, row->value, smallest) != time->direction)
        return false;

    const char *unit = unit_lookup(row->unit).kind == UNIT_OTHER ? NULL : row->unit;

    inspection_report(inspection, kind, time->direction * fabs(log(time->head->value / time->base)),
                      FACTS({ "base", before }, { "head", row->value }), "%s went %s as %s went %s",
                      row->metric, from_to(inspection, before, row->value, unit),
                      time->head->metric,
                      from_to(inspection, time->base, time->head->value, time->head->unit));
    return true;
}

static void inspect_allocations(struct inspection *inspection, const struct movement *time)
{
    const struct benchmark *head = inspection->head;

    if (!report_if_moved_along(inspection, INSIGHT_ALLOCATIONS_MOVED, time,
                               benchmark_row(head, METRIC_ALLOCATED_BYTES), SMALLEST_BYTES))
        report_if_moved_along(inspection, INSIGHT_ALLOCATIONS_MOVED, time,
                              benchmark_row(head, "allocations"), 0.5);
    for (size_t i = 0; i < head->count; i++) {
        const char *metric = head->rows[i]->metric;

        if ((strstr(metric, "collections") || strstr(metric, "gc_count")) &&
            report_if_moved_along(inspection, INSIGHT_COLLECTIONS_MOVED, time, head->rows[i], 0))
            break;
    }
}

static void inspect_floor(struct inspection *inspection, const struct movement *time, double tick)
{
    double half = fmax(fabs(time->head->value - time->base) / 2, tick);

    report_if_moved_along(inspection, INSIGHT_WORK_MOVED, time,
                          benchmark_row(inspection->head, "work_median_ns"), half);
    report_if_moved_along(inspection, INSIGHT_FLOOR_MOVED, time,
                          benchmark_row(inspection->head, "dispatch_floor_ns"), half);
}

static void inspect_memory(struct inspection *inspection, const char *metric, double smallest)
{
    double base = benchmark_value(inspection->base, metric);
    double head = benchmark_value(inspection->head, metric);

    if (head - base >= smallest && head - base >= SMALLEST_MEMORY_GROWTH * fabs(base))
        inspection_report(inspection, INSIGHT_MEMORY_GREW, head - base,
                          FACTS({ "base", base }, { "head", head }), "%s went %s", metric,
                          from_to(inspection, base, head, "bytes"));
}

static bool report_if_changed(struct inspection *inspection, enum insight_kind kind,
                              enum environment_field field)
{
    struct environment_change change;

    if (!environment_changed(field, inspection->base->rows[0], inspection->head->rows[0], &change))
        return false;
    inspection_report(inspection, kind, 0, NULL, "it was %s and is now %s", change.before,
                      change.after);
    return true;
}

static void inspect_surroundings(struct inspection *inspection)
{
    report_if_changed(inspection, INSIGHT_RUNTIME_CHANGED, ENVIRONMENT_RUNTIME_VERSION);
    if (!report_if_changed(inspection, INSIGHT_IMAGE_CHANGED, ENVIRONMENT_IMAGE))
        report_if_changed(inspection, INSIGHT_IMAGE_CHANGED, ENVIRONMENT_IMAGE_VERSION);
    report_if_changed(inspection, INSIGHT_CPU_CHANGED, ENVIRONMENT_CPU);
}

void inspect_change(struct inspection *inspection)
{
    struct movement time = { .head = inspection->head->central };
    double tick = fmax(0, json_number(inspection->meta, "tick_ns"));

    inspect_surroundings(inspection);
    inspect_memory(inspection, "rss_delta_bytes", SMALLEST_RESIDENT_BYTES);
    inspect_memory(inspection, "wal_bytes_delta", SMALLEST_BYTES);
    if (!time.head)
        return;
    time.base = benchmark_value(inspection->base, time.head->metric);
    time.direction = direction(time.base, time.head->value, SMALLEST_TICKS * tick) *
                     (time.head->better == BETTER_HIGHER ? -1 : 1);
    if (time.direction == 0)
        return;
    inspect_allocations(inspection, &time);
    inspect_floor(inspection, &time, tick);
}
