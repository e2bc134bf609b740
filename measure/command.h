/* One side of a comparison: running it once, and reading what it measured. */
#ifndef MEASURE_COMMAND_H
#define MEASURE_COMMAND_H

#include "ingester/ingester.h"

enum measure {
    MEASURE_AUTO, /* settled by the first run: MEASURE_OUTPUT if it prints results, else
                     MEASURE_WALL */
    MEASURE_OUTPUT,
    MEASURE_WALL,
    MEASURE_CPU
};

struct measured_command {
    const char *side;   /* "base" or "head" */
    const char *text;   /* for the shell */
    const char *output; /* the file or folder that it writes; NULL for its standard output */
    enum measure measure;
    const struct ingest_options *ingest;
};

/*
 * A command that fails, or leaves no readable results, is an ERROR_INPUT. One that is still
 * running after `seconds` is killed, and gives no rows.
 */
bool command_measure(struct arena *arena, struct measured_command *command, double seconds,
                     struct ingested *out, struct error *err);

#endif
