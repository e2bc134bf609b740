/* Which runtimes are compared with each other. */
#ifndef GATE_RUNTIME_PAIRS_H
#define GATE_RUNTIME_PAIRS_H

#include "gate/runtimes.h"

struct runtime_comparisons {
    struct runtime_comparison *items;
    size_t count;
};

/* `pair` is "A,B", for B over A. A runtime that the rows lack, and nothing in common, are errors.
 */
bool runtimes_compare_pair(struct arena *arena, const struct rows *rows, const char *pair,
                           const struct policy *policy, struct runtime_comparison *out,
                           struct error *err);

/* Each runtime over the first by name, where they have anything in common. */
struct runtime_comparisons runtimes_compare_all(struct arena *arena, const struct rows *rows,
                                                const struct policy *policy);

#endif
