/* What asv's result files and its results folder share. */
#ifndef INGESTER_FORMATS_ASV_H
#define INGESTER_FORMATS_ASV_H

#include "ingester/reader.h"

#define ASV_SOURCE "asv"
/* In the results folder. It gives each benchmark's kind, unit and parameter names. */
#define ASV_INDEX "benchmarks.json"

bool asv_is_results(const cJSON *document);

/* Reads one commit's results on one machine and environment. `index` may be NULL. */
bool asv_read_results(struct reader *reader, const cJSON *document, const cJSON *index,
                      struct error *err);

#endif
