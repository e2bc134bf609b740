/* The results of one entry of a github-action-benchmark history, as our own readers name them. */
#ifndef INGESTER_FORMATS_ACTION_TOOLS_H
#define INGESTER_FORMATS_ACTION_TOOLS_H

#include "ingester/reader.h"

/* `tool` is the action's name for the harness, and `results` the entry's "benches". */
bool action_read_results(struct reader *reader, const char *tool, const cJSON *results,
                         struct error *err);

#endif
