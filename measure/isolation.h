/* Keeping each side to its own code: one that ran the other's would pass any slowdown. */
#ifndef MEASURE_ISOLATION_H
#define MEASURE_ISOLATION_H

#include <time.h>

#include "measure/shell.h"

/*
 * Points what led into the user's tree at `top`, or to a folder for all builds, into the checkout.
 * The shell's folder must be set. Call it again after the build, on the shell as it was before.
 */
void isolation_apply(struct arena *arena, const char *top, const char *checkout,
                     struct shell *shell);

/* The same for the checkout's symbolic links, where it has its own copy of what they lead to. */
bool isolation_move_links(struct arena *arena, const char *top, const char *checkout,
                          struct error *err);

/*
 * Refuses, as an ERROR_CONFIG, a command that names a program outside the checkout which was
 * written after `build_start`: the other side's build writes that file too.
 */
bool isolation_check_shared(struct arena *arena, const struct shell *shell, const char *checkout,
                            const char *command, struct timespec build_start, struct error *err);

/*
 * Refuses likewise a command, which may be NULL, that names the user's tree, or a program or folder
 * in it of which the checkout has its own. With no `checkout`, only the former.
 */
bool isolation_check_tree(struct arena *arena, const char *top, const char *checkout,
                          const char *command, struct error *err);

#endif
