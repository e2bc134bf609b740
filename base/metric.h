/* The vocabulary that readers and the gate share: metric names and units. */
#ifndef BASE_METRIC_H
#define BASE_METRIC_H

#include "base/row.h"

#define METRIC_ERROR "error"
#define METRIC_MEDIAN_NS "median_ns"
#define METRIC_MEAN_NS "mean_ns"
#define METRIC_MEDIAN_RATE "median_ops_per_second"
#define METRIC_RATE "ops_per_second"
#define METRIC_INSTRUCTIONS "instructions"
#define METRIC_ALLOCATED_BYTES "allocated_bytes"
#define METRIC_ALLOCATIONS "allocations"

/*
 * A benchmark's central time or throughput is the metric of lowest rank that it has: a median
 * before a mean, a time before a rate. Gives -1 for a metric that is never central.
 */
int metric_central_rank(const char *metric);
/* The metric of that rank; NULL past the last. */
const char *metric_central_at(size_t rank);

/* The source of a whole command's time or instructions, which benchgate measured itself. */
#define COMMAND_SOURCE "command"
#define GUNGRAUN_SOURCE "gungraun"

bool row_is_instruction_count(const struct row *row);

/* Whether the row is the one figure of a benchmark that measures memory or a value, and no time. */
bool row_stands_for_time(const struct row *row);

#define ACTION_SOURCE "github-action-benchmark"

/* Whether the source's metrics are named by its user, so that each with a direction is gated. */
bool source_is_free_form(const char *source);

enum unit_kind { UNIT_OTHER, UNIT_TIME, UNIT_SIZE, UNIT_RATE };

struct unit {
    enum unit_kind kind;
    const char *base;   /* "ns", "bytes", "ops/s", "bytes/s"; else the spelling that was given */
    double scale;       /* a value times this is in the base unit */
    enum better better; /* what the unit implies where the input does not say */
};

/* Knows the usual spellings ("ms", "µs/op", "KiB", "ops/ms", "MB/s"). `text` may be NULL. */
struct unit unit_lookup(const char *text);

/* By its unit or, where that is NULL, by a name such as "blocks/s" or "rows_per_second". */
bool metric_is_rate(const char *metric, const char *unit);

#endif
