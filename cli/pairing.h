/* Wiring the rounds of measure/ to the paired test of gate/. */
#ifndef CLI_PAIRING_H
#define CLI_PAIRING_H

#include "gate/paired/comparison.h"
#include "measure/turns.h"

extern const struct progress console_display;

struct round_judge pairing_judge(struct comparison *comparison);

/* The comparison's verdict, with how its rounds went and what would settle it. */
struct verdict pairing_verdict(struct arena *arena, const struct comparison *comparison,
                               const struct turns *turns, const struct turns_result *result);

#endif
