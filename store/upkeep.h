/* Looking after what is stored: pruning, and setting runs aside. */
#ifndef STORE_UPKEEP_H
#define STORE_UPKEEP_H

#include "store/store.h"

struct pruning {
    const char *repo;
    int64_t before; /* only runs older than this are touched */
    bool samples;
    bool pull_requests; /* except those with an acceptance */
    void (*progress)(int64_t runs_done);
};

struct pruned {
    int64_t runs; /* removed whole, with their rows */
    int64_t rows;
    int64_t thinned_runs; /* kept without their samples */
    int64_t sample_bytes;
};

/* Only counts. A repository with nothing stored is an ERROR_INPUT. */
bool store_plan_pruning(struct store *store, struct arena *arena, const struct pruning *pruning,
                        struct pruned *out, struct error *err);

/* A few runs in each transaction, so after a failure some are pruned, but none by halves. */
bool store_prune(struct store *store, struct arena *arena, const struct pruning *pruning,
                 struct pruned *out, struct error *err);

struct aside {
    const char *repo;
    const char *run_id;
    int run_attempt;    /* 0 for all */
    const char *reason; /* NULL takes the run back */
    const char *who;
};

/* Counts the attempts that changed. An unknown run is an ERROR_INPUT. */
bool store_set_aside(struct store *store, struct arena *arena, const struct aside *aside,
                     size_t *changed, struct error *err);

#endif
