/* Reading only what a command has just written, never what an earlier one left behind. */
#ifndef MEASURE_FRESH_OUTPUT_H
#define MEASURE_FRESH_OUTPUT_H

#include "ingester/ingester.h"

/* Call before the command. Gives a mark that every later write to the file or folder will pass. */
double fresh_output_mark(struct arena *arena, const char *path);

/* The rows of the files that were written since the mark. That there are none is an ERROR_INPUT. */
bool fresh_output_read(struct arena *arena, const char *path, double mark,
                       const struct ingest_options *options, struct ingested *out,
                       struct error *err);

#endif
