/* Wiring the recordings of measure/profiling/ to explain/. */
#ifndef CLI_PROFILING_H
#define CLI_PROFILING_H

#include "cli/context.h"
#include "explain/recorded.h"
#include "gate/verdict.h"
#include "measure/profiling/sides.h"

/*
 * Profiles the worst of the results that regressed, and adds to their leads the line that grew, or
 * why there is none. The caller gives the workshop, the suite, the builds and the count.
 */
void profiling_add_leads(struct context *context, struct profiling profiling,
                         struct result *results, size_t count);

/* Records one run of a command, here and with this process's variables. */
bool profiling_run(struct context *context, const char *command, bool counts_instructions,
                   const struct ownership *ownership, struct profile *out, struct error *err);

#endif
