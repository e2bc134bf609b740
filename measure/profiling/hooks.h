/* Giving options to programs that a user's command starts, however deep in a build system. */
#ifndef MEASURE_PROFILING_HOOKS_H
#define MEASURE_PROFILING_HOOKS_H

#include "base/row.h"
#include "measure/shell.h"

#define GO_PROFILE_PREFIX "go."
#define NODE_PROFILE_PREFIX "CPU."

/*
 * Makes Go's tests and Node write profiles into `folder`, and gives the command to run. With a
 * `benchmark`, Go runs that alone, and for long enough.
 */
bool hook_runtimes(struct arena *arena, struct shell *shell, const char *folder,
                   const struct row *benchmark, bool is_of_memory, const char **command,
                   struct error *err);

/* Sets variables by which C, C++ and Rust are built with debug information, and the same code. */
bool hook_compilers(struct arena *arena, struct shell *shell, const char *folder,
                    struct error *err);

#endif
