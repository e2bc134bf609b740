/* One verdict from those of several suites. */
#ifndef GATE_COMBINED_H
#define GATE_COMBINED_H

#include "gate/accepted.h"

/*
 * Its outcome and next step are those of the worst part, and with no parts it is a pass. Only what
 * every part warns of stays a warning: a rule that one suite has no use for may be another's.
 */
struct verdict verdict_combine(struct arena *arena, const struct verdict *parts, size_t count);

/*
 * For a head that ran alone. With no history either, it is inconclusive, unless there is no base
 * commit at all or a maintainer has accepted each series.
 */
void verdict_require_base(struct arena *arena, struct verdict *verdict,
                          const struct placed_acceptances *acceptances,
                          const struct provenance *base);

#endif
