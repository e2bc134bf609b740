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
    size_t played;
    bool has_failures;
};

/* True when the round brought a new series, whose row's texts must then outlive the struct. */
bool rounds_add(struct arena *arena, struct rounds *rounds, const struct rows *round);

/*
 * The series and failures that most rounds gave. A row's value is the median of its rounds, leaving
 * out those in which the rival lacked the series. Good until the next addition.
 */
struct rows rounds_rows(struct arena *arena, const struct rounds *rounds,
                        const struct rounds *rival);

/* What came in some rounds only, as a phrase to follow the command's name; NULL if nothing did. */
const char *rounds_unevenness(struct arena *arena, const struct rounds *rounds);

#endif
