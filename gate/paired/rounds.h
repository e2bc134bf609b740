/* The rounds of one side, gathered by series. */
#ifndef GATE_PAIRED_ROUNDS_H
#define GATE_PAIRED_ROUNDS_H

#include "base/map.h"
#include "base/row.h"

struct round_value {
    double value;    /* NaN where the round lacked the series */
    double variance; /* of its logarithm, as its samples give it; 0 if unknown */
};

struct rounds_series {
    struct row row;
    struct round_value *rounds; /* up to the last one that gave it */
    size_t count;
    size_t given;
    double resolution; /* the coarsest of its rounds' */
    size_t expected;   /* the rounds that should have given it */
};

/* Start with the run and the host that its rows are to have, the rest zeroed. */
struct rounds {
    const struct provenance *run;
    const struct host *host;
    struct map indexes;
    struct rounds_series *series;
    size_t count;
    size_t played;
    bool has_failures;
};

/*
 * `benchmarks` has the KEY_BENCHMARK of each one that a narrowed round ran, and is NULL for a whole
 * round. True when the round brought a new series, whose row's texts must then outlive the struct.
 */
bool rounds_add(struct arena *arena, struct rounds *rounds, const struct rows *round,
                const struct map *benchmarks);

/* NULL if no round gave the row's series. */
const struct rounds_series *rounds_find(const struct rounds *rounds, const struct row *row);

bool rounds_series_has(const struct rounds_series *series, size_t round);

/*
 * The series and failures that most rounds gave, with one sample a round. A row's value is their
 * median, leaving out the rounds in which the other side lacked the series.
 */
struct rows rounds_rows(struct arena *arena, const struct rounds *rounds,
                        const struct rounds *other);

/* What came in some rounds only, as a phrase to follow the command's name; NULL if nothing did. */
const char *rounds_unevenness(struct arena *arena, const struct rounds *rounds);

#endif
