/* A command is one file under commands/ that defines `const struct command NAME_command`. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <stdint.h>

#include "cli/context.h"
#include "cli/options.h"

/* Groups of shared options, which are parsed into the context. */
enum {
    TAKES_DB = 1 << 0,      /* --db, --repo */
    TAKES_CONFIG = 1 << 1,  /* --config */
    TAKES_COMMIT = 1 << 2,  /* --sha, --branch, --pr */
    TAKES_RUN = 1 << 3,     /* --run-id, --attempt, --repeat */
    TAKES_INPUT = 1 << 4,   /* --source, --encoding, --host, --runtime, --variant... */
    TAKES_ENCODING = 1 << 5 /* --encoding alone */
};

#define ANY_NUMBER SIZE_MAX

struct command {
    const char *name;
    const char *summary;     /* one line, for the list of commands */
    const char *usage;       /* what follows "benchgate NAME"; one form a line */
    const char *description; /* lines of at most 80 columns */
    const char *examples;    /* whole commands, one a line */
    unsigned takes;
    size_t min_operands;
    size_t max_operands;
    const struct option *options; /* may be NULL */
    const void *defaults;         /* the struct that the options point into */
    size_t defaults_size;
    /* Gets a copy of the defaults with the options applied. */
    bool (*run)(struct context *context, const void *options, struct error *err);
};

/* In the order of the help; ends with NULL. */
extern const struct command *const commands[];

#endif
