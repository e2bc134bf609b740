/* What Catch2's XML and console reports have in common. */
#ifndef INGESTER_FORMATS_CATCH2_H
#define INGESTER_FORMATS_CATCH2_H

#include "ingester/measure.h"

/* Begins the benchmark "TEST CASE/SECTION.../NAME". */
void catch2_begin(struct reader *reader, const struct strings *sections, const char *name);

#endif
