/* A task's result as tinybench gives it, and as Vitest passes it on. */
#ifndef INGESTER_FORMATS_TINYBENCH_H
#define INGESTER_FORMATS_TINYBENCH_H

#include "ingester/reader.h"

#define TINYBENCH_SOURCE "tinybench"

/* Vitest may write one result twice: in its report, and to a file of its own. */
enum vitest_export { VITEST_SAVED, VITEST_NAMED };

/* Whether it has the figures of a task that was completed, in any version's layout. */
bool tinybench_has_figures(const cJSON *result);

/* Adds the figures to the current benchmark, which `name` names in warnings. */
bool tinybench_add_figures(struct reader *reader, const char *name, const cJSON *result,
                           struct error *err);

/* Says that the rows which follow hold this result, so that a lesser copy of it counts once. */
void tinybench_claim(struct reader *reader, const cJSON *result, enum vitest_export rank);

#endif
