/* The acceptances that would clear a verdict. */
#ifndef GATE_TO_ACCEPT_H
#define GATE_TO_ACCEPT_H

#include "gate/accepted.h"

/*
 * A copy of `wanted` for each series that it selects and that is flagged or uncompared, naming that
 * series alone, so that nothing else is excused. With no ratio, each is accepted as measured.
 */
struct acceptances verdict_to_accept(struct arena *arena, const struct verdict *verdict,
                                     const struct acceptance *wanted);

#endif
