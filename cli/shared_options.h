/* The options that several commands take, in the groups that a command asks for. */
#ifndef CLI_SHARED_OPTIONS_H
#define CLI_SHARED_OPTIONS_H

#include "cli/command.h"

struct option_sets {
    struct option_set *items;
    size_t count;
};

/* The command's own options, pointing into `own`, then its shared ones, pointing into `shared`. */
struct option_sets option_sets_of(struct arena *arena, const struct command *command, void *own,
                                  struct shared_options *shared);

#endif
