#ifndef INGESTER_FORMATS_LIBTEST_H
#define INGESTER_FORMATS_LIBTEST_H

#include "ingester/measure.h"

/* The figure after "bench:", which is a median: of time, unless criterion measured otherwise. */
struct measure libtest_measure(double value, double last_digit, const char *unit);

#endif
