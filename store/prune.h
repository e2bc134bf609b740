/* Dropping what is old, to make room. */
#ifndef STORE_PRUNE_H
#define STORE_PRUNE_H

#include "store/store.h"

struct pruning {
    const char *repo;
    int64_t before; /* only what is older than this is touched */
    bool samples;
    bool pull_requests; /* except those with an acceptance */
    bool verdicts;
    bool reports; /* without it, only those whose runs are pruned */
    void (*progress)(int64_t done);
};

struct pruned {
    int64_t runs; /* removed whole, with their rows */
    int64_t rows;
    int64_t thinned_runs; /* kept without their samples */
    int64_t sample_bytes;
    int64_t verdicts;
    int64_t verdict_bytes;
    int64_t reports;
    int64_t report_bytes;
};

/* Only counts. A repository with nothing stored is an ERROR_INPUT. */
bool store_plan_pruning(struct store *store, struct arena *arena, const struct pruning *pruning,
                        struct pruned *out, struct error *err);

/* A few runs in each transaction, so after a failure some are pruned, but none by halves. */
bool store_prune(struct store *store, struct arena *arena, const struct pruning *pruning,
                 struct pruned *out, struct error *err);

#endif
