/* Wiring the rounds of measure/ to the paired test of gate/. */
#ifndef CLI_PAIRING_H
#define CLI_PAIRING_H

#include "gate/paired/comparison.h"
#include "measure/turns.h"

/* Shows its progress. Reaching a limit is no error. */
bool pairing_run(struct arena *arena, struct turns *turns, struct comparison *comparison,
                 struct verdict *out, struct error *err);

#endif
