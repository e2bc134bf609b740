/* Why a series has its status, as one plain sentence with the numbers that decided it. */
#ifndef GATE_JUDGE_REASON_H
#define GATE_JUDGE_REASON_H

#include "gate/judge/ruling.h"

const char *reason_for(struct arena *arena, const struct subject *subject,
                       const struct ruling *ruling, const struct finding *finding);

#endif
