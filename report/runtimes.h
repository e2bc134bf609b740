/* Two runtimes side by side. */
#ifndef REPORT_RUNTIMES_H
#define REPORT_RUNTIMES_H

#include "gate/runtimes.h"
#include "report/document/document.h"

void add_runtimes(struct node *parent, const struct runtime_comparison *comparison);

const char *runtimes_summary(struct arena *arena, const struct runtime_comparison *comparison);
/* NULL where the interval leaves that open. */
const char *better_runtime(const struct runtime_comparison *comparison,
                           const struct matchup *matchup);

#endif
