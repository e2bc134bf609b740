/* From the rows of two sides to a verdict: the one engine behind `gate` and `compare`. */
#ifndef GATE_ENGINE_H
#define GATE_ENGINE_H

#include "gate/input.h"
#include "gate/verdict.h"

/* The verdict points into the input's rows. */
struct verdict gate_judge(struct arena *arena, const struct gate_input *given);

#endif
