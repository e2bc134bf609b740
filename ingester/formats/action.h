/* What github-action-benchmark's custom input and its history have in common. */
#ifndef INGESTER_FORMATS_ACTION_H
#define INGESTER_FORMATS_ACTION_H

#include "base/metric.h"
#include "ingester/measure.h"

/* A result's "value", which may be a number in quotes. */
bool action_value(struct reader *reader, const char *name, const cJSON *result, double *out,
                  struct error *err);

/* Begins a benchmark, keeping the result's "range" and "extra" in its meta. */
void action_begin(struct reader *reader, const char *name, const cJSON *result);

#endif
