/* Asking a harness for some of its benchmarks, in the terms of its own filter. */
#ifndef MEASURE_SELECTION_H
#define MEASURE_SELECTION_H

#include "base/row.h"
#include "measure/shell.h"

/* Whether a command has {regex} or {names}. */
bool selection_has_placeholder(const char *command);

/*
 * The command with its placeholders standing for the rows' benchmarks, and perhaps for a few more.
 * The names go into the shell's variables and never into its text. NULL if they are too many.
 */
const char *selection_apply(struct arena *arena, const char *command, const struct rows *rows,
                            struct shell *shell);

#endif
