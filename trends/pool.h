/* The runs that stand for one commit: for each series, those near it that are on its level. */
#ifndef TRENDS_POOL_H
#define TRENDS_POOL_H

#include "trends/branch.h"

enum pool_use {
    POOL_AS_BASE,
    POOL_AS_HEAD,
    /* As a head that is on trial: where its own run is off the level, no other speaks for it. */
    POOL_AS_WITNESSES
};

/* Numbers of measured commits. The pool takes none before `first`, and none from `end` on. */
struct pooling {
    enum pool_use use;
    size_t at;
    size_t first;
    size_t end;
};

struct pool {
    bool *has_row; /* for each of the branch's rows; failures at the commit itself are in */
    const struct host **hosts; /* likewise: one to put in place of the row's own, or NULL */
    size_t end;                /* one past the last commit that it took */
    /* For each timeline of the trends: it goes on, but has no run that the pool may take. */
    bool *is_idle;
    struct strings outliers; /* the series whose newest run, at the commit, is far off its level */
};

/* `skipped` has a flag for each timeline of the trends, or is NULL. */
struct pool pool_near(struct arena *arena, const struct analysed_branch *history,
                      struct pooling pooling, const bool *skipped);

/* How many series had no host in common to two pools. */
struct crossings {
    size_t level;   /* and did not step with a change of host between them */
    size_t stepped; /* and did, or are too new there to tell */
};

/* The gate compares only on one host. The series that kept their level are put on the newer one. */
struct crossings pools_cross_hosts(const struct analysed_branch *history, struct pool *older,
                                   struct pool *newer);

/* The rows before the commit `end` that are in the pool or, without `inside`, that are not. */
struct rows pool_rows(struct arena *arena, const struct branch *branch, const struct pool *pool,
                      bool inside, size_t end);

#endif
