/* Keeping both sides' rounds of a check, for analysts. */
#ifndef STORE_ROUNDS_H
#define STORE_ROUNDS_H

#include "base/row.h"
#include "store/store.h"

/* One side's turn in one round. */
struct stored_round {
    const char *suite; /* may be NULL */
    size_t number;     /* from 1 */
    const char *side;
    const char *sha;
    const char *host;
    int64_t started_at;
    bool ran_first;
    bool is_narrowed;
    int seed;
    size_t padding;
    struct rows rows;
};

/* `run` is the head's, and must be stored. Keeping the same rounds again changes nothing. */
bool store_keep_rounds(struct store *store, const struct provenance *run,
                       const struct stored_round *rounds, size_t count, struct error *err);

#endif
