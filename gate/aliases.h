/* Which names of the baseline stand for which series under test. */
#ifndef GATE_ALIASES_H
#define GATE_ALIASES_H

#include "base/map.h"
#include "gate/policy.h"

/* A source, name, runtime and metric that the baseline has, and that an alias carries over. */
struct former_name {
    const struct row *row; /* its newest */
    size_t current;        /* the index that the names in use give to what it has become */
    /* Where a pull request's own alias renames it: the row as the base's policy names it. */
    const struct row *on_base;
};

struct former_names {
    struct former_name *items;
    size_t count;
    struct map indexes; /* by row_key with KEY_METRIC */
};

/*
 * `in_use` has the keys of the series under test, and `base` is in commit order. An alias is for a
 * rename, so it does not apply to a name that is still in use, nor to one that was last measured
 * beside another name of the same series. A pull request's own alias also yields to any name that
 * the series has had since.
 */
struct former_names former_names_find(struct arena *arena, const struct map *in_use,
                                      const struct rows *base, const struct policy *policy);

#endif
