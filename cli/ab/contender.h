/* One of the two commands that `ab` compares: running it once, and reading what it measured. */
#ifndef CLI_AB_CONTENDER_H
#define CLI_AB_CONTENDER_H

#include "ingester/ingester.h"

enum measure {
    MEASURE_AUTO, /* settled by the first run: MEASURE_OUTPUT if it prints results, else
                     MEASURE_WALL */
    MEASURE_OUTPUT,
    MEASURE_WALL,
    MEASURE_CPU
};

struct contender {
    const char *side;    /* "base" or "head" */
    const char *command; /* for the shell */
    const char *output;  /* the file or folder that it writes; NULL for its standard output */
    enum measure measure;
    const struct ingest_options *reading;
};

/*
 * A command that fails, or leaves no readable results, is an ERROR_INPUT. One that is still
 * running after `seconds` is killed, and gives no rows.
 */
bool contender_run(struct arena *arena, struct contender *contender, double seconds,
                   struct ingested *out, struct error *err);

#endif
