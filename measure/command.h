/* One side of a comparison: running its command once, and reading what it measured. */
#ifndef MEASURE_COMMAND_H
#define MEASURE_COMMAND_H

#include "base/map.h"
#include "ingester/ingester.h"
#include "measure/instructions.h"

enum measure {
    MEASURE_AUTO, /* settled by the first run: its output if that has results, else its wall time */
    MEASURE_OUTPUT,
    MEASURE_WALL,
    MEASURE_CPU,
    MEASURE_INSTRUCTIONS
};

/* In the enum's order. */
#define MEASURE_NAMES "auto|output|wall|cpu|instructions"

#define LAST_LINE_HINT "its last line was: "

bool measure_parse(const char *name, enum measure *out);

struct measured_command {
    const char *side;   /* "base" or "head" */
    const char *text;   /* for the shell */
    const char *only;   /* the same for some benchmarks, with a placeholder; may be NULL */
    const char *output; /* the file or folder that it writes; NULL for its standard output */
    const char *name;   /* of the benchmark, if the whole command is measured; may be NULL */
    struct shell shell;
    enum measure measure;
    enum instruction_counter counter;
    const struct ingest_options *ingest;
    /* KEY_BENCHMARKs that are another suite's: ours get `name` as a variant. May be NULL. */
    const struct map *taken;
    struct strings last_lines; /* of its output, after a run that failed; in that run's arena */
};

struct command_run {
    double seconds;           /* after which it is killed, and gives no rows */
    const struct rows *asked; /* the benchmarks to run through `only`; NULL for all */
    size_t padding;           /* bytes to add to the environment, where the shell has its own */
};

/* A command that fails, or leaves no readable results, is an ERROR_INPUT. */
bool command_measure(struct arena *arena, struct measured_command *command,
                     const struct command_run *run, struct ingested *out, struct error *err);

/* Whether a first run's rows can be trusted, because their harness warms up or counts. */
bool rows_need_no_warmup(const struct rows *rows);

#endif
