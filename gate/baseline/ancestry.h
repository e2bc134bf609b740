/* Finding a commit's ancestors: from git, then from the store, then from the forge. */
#ifndef GATE_BASELINE_ANCESTRY_H
#define GATE_BASELINE_ANCESTRY_H

#include "gate/baseline/sources.h"

struct ancestry {
    struct commits commits; /* the commit itself first, and children before parents */
    struct strings shas;    /* of those commits */
    bool is_complete;       /* it reaches the first commit, or the limit */
};

/* A forge that cannot be asked gives a warning and a shorter ancestry, not an error. */
bool ancestry_find(const struct sources *sources, const char *sha, size_t limit,
                   struct ancestry *out, struct error *err);

#endif
