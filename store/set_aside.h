/* Keeping a run out of baselines without deleting it. */
#ifndef STORE_SET_ASIDE_H
#define STORE_SET_ASIDE_H

#include "store/store.h"

struct set_aside {
    const char *repo;
    const char *run_id;
    int run_attempt;    /* 0 for all */
    const char *reason; /* NULL takes the run back */
    const char *who;
};

/* Counts the attempts that changed. An unknown run is an ERROR_INPUT. */
bool store_set_aside(struct store *store, struct arena *arena, const struct set_aside *aside,
                     size_t *changed, struct error *err);

#endif
