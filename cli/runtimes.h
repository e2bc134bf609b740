/* --runtimes A,B, for every command that takes it. */
#ifndef CLI_RUNTIMES_H
#define CLI_RUNTIMES_H

#include "cli/context.h"

/* B over A, written to the results as "text", "json" or "markdown". */
bool runtimes_show(struct context *context, const struct rows *rows, const char *pair,
                   const char *format, struct error *err);

#endif
