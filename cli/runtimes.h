/* --runtimes A,B, for every command that takes it. */
#ifndef CLI_RUNTIMES_H
#define CLI_RUNTIMES_H

#include "cli/context.h"
#include "gate/runtimes.h"

/* B over A. A runtime that the rows lack, and having nothing to compare, are errors. */
bool runtimes_weigh(struct context *context, const struct rows *rows, const char *pair,
                    struct runtime_comparison *out, struct error *err);

/* The same, written to the results as "text", "json" or "markdown". */
bool runtimes_show(struct context *context, const struct rows *rows, const char *pair,
                   const char *format, struct error *err);

#endif
