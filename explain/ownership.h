/* Telling the project's own code from that of libraries, runtimes, harnesses and the kernel. */
#ifndef EXPLAIN_OWNERSHIP_H
#define EXPLAIN_OWNERSHIP_H

#include "base/config.h"
#include "explain/profile.h"

/*
 * Patterns that overrule the built-in rules, tried on a frame's function, file and module. One
 * without "*" matches anywhere in them. A zeroed struct leaves it all to the rules.
 */
struct ownership {
    struct strings own; /* if there are any, nothing else is the project's own */
    struct strings library;
};

enum origin {
    ORIGIN_OWN,
    ORIGIN_LIBRARY,
    ORIGIN_SEALED /* a library that never calls back, so that all beneath it is library too */
};

/* Adds the patterns of the configuration's [profiles] section. */
bool ownership_configure(struct arena *arena, const struct config *config,
                         struct ownership *ownership, struct error *err);

/* One for each frame of the profile. */
enum origin *origins_of(struct arena *arena, const struct profile *profile,
                        const struct ownership *ownership);

#endif
