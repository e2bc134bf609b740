/* The budget and the acceptances of a series, as inputs to its decision. */
#ifndef GATE_LIMITS_H
#define GATE_LIMITS_H

#include "gate/input.h"

/* NULL where the series has neither. */
const struct limits *limits_of(struct arena *arena, const struct gate_input *input,
                               const struct series *series);

#endif
