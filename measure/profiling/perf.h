/* The commands by which perf records, and turns a recording into text. */
#ifndef MEASURE_PROFILING_PERF_H
#define MEASURE_PROFILING_PERF_H

#include "measure/shell.h"

/* What to run a command under, to record into `data`. An error if perf is missing or refused. */
bool perf_wrapper(struct arena *arena, const struct shell *shell, const char *data, int frequency,
                  struct strings *out, struct error *err);

/*
 * Writes the stacks with their lines to the file `text`. Where some processes ran code that lies
 * under `project`, the others are left out: the lines of a build tool take minutes to look up.
 */
bool perf_print(struct arena *arena, struct shell shell, const char *data, const char *project,
                double time_limit, const char *text, struct error *err);

#endif
