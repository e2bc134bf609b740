/* The resolution of the clock that a row was measured with. */
#ifndef BASE_TICK_H
#define BASE_TICK_H

#include "base/row.h"

/* meta.tick_ns in the row's unit; 0 when it is not given, or the row is not a time. */
double row_tick(const struct row *row);

#endif
