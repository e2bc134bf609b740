/* The lines that would clear a verdict if a maintainer pasted them into a comment. */
#ifndef GATE_ACCEPT_LINES_H
#define GATE_ACCEPT_LINES_H

#include "gate/verdict.h"

/* One for each benchmark that holds the verdict, or one for all if they are many. NULL for none. */
const char *verdict_accept_lines(struct arena *arena, const struct verdict *verdict);

#endif
