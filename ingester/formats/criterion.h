/* What criterion's tree, cargo-criterion's messages and critcmp's export have in common. */
#ifndef INGESTER_FORMATS_CRITERION_H
#define INGESTER_FORMATS_CRITERION_H

#include "ingester/measure.h"

/* Each total over its iteration count, from the two arrays named. */
bool criterion_samples(struct arena *arena, const cJSON *object, const char *counts_key,
                       const char *totals_key, struct summary *out, struct error *err);

/* `what` is "bytes", "elements" or "bits"; `amount` is the work of one iteration. */
void criterion_write_rate(struct reader *reader, const char *what, double amount, double median_ns);

/* The rows of a benchmark that a plug-in measured in something other than nanoseconds. */
void criterion_write_untimed(struct reader *reader, const struct summary *summary,
                             const char *unit);

/*
 * The rows of the benchmark just begun, from the contents of benchmark.json and estimates.json.
 * `samples` is NULL where there are none.
 */
bool criterion_write(struct reader *reader, const cJSON *benchmark, const cJSON *estimates,
                     const struct summary *samples, struct error *err);

#endif
