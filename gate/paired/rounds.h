/* The rounds of one command, gathered into one row per series with one sample per round. */
#ifndef GATE_PAIRED_ROUNDS_H
#define GATE_PAIRED_ROUNDS_H

#include "base/map.h"
#include "base/row.h"

/* Start with the run and the host that its rows are to have, the rest zeroed. */
struct rounds {
    const struct provenance *run;
    const struct host *host;
    struct map indexes;
    struct rounds_entry *entries;
    size_t count;
};

/* True when the round brought a new series, whose row's texts must then outlive the struct. */
bool rounds_add(struct arena *arena, struct rounds *rounds, const struct rows *round);

/* Each row's value is the median of its rounds. Good until the next addition. */
struct rows rounds_rows(struct arena *arena, const struct rounds *rounds);

#endif
