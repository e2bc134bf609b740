/* The resolution of the clock that a row was measured with. */
#ifndef BASE_TICK_H
#define BASE_TICK_H

#include "base/row.h"

#define row_tick row_clock_resolution

#endif
