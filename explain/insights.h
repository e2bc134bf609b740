/* What a benchmark's own numbers say: what bounds it, what explains a change, what to distrust. */
#ifndef EXPLAIN_INSIGHTS_H
#define EXPLAIN_INSIGHTS_H

#include "explain/benchmarks.h"

/* In order of importance. */
enum insight_kind {
    INSIGHT_FAILED,
    INSIGHT_NOT_COMPARABLE,
    INSIGHT_DEBUG_BUILD,
    INSIGHT_OPTIMISED_AWAY,
    INSIGHT_ALLOCATIONS_MOVED,
    INSIGHT_COLLECTIONS_MOVED,
    INSIGHT_WORK_MOVED,
    INSIGHT_FLOOR_MOVED,
    INSIGHT_MEMORY_GREW,
    INSIGHT_RUNTIME_CHANGED,
    INSIGHT_IMAGE_CHANGED,
    INSIGHT_CPU_CHANGED,
    INSIGHT_SLOWER,
    INSIGHT_LAUNCHES_DISAGREE,
    INSIGHT_WARM_UP_DRIFT,
    INSIGHT_SLOWING_DRIFT,
    INSIGHT_BIMODAL,
    INSIGHT_OUTLIER,
    INSIGHT_DISPATCH_BOUND,
    INSIGHT_WORK_BOUND,
    INSIGHT_MEMORY_HEAVY,
    INSIGHT_WAL_GROWTH,
    INSIGHT_TAIL_NOISY,
    INSIGHT_NOISY,
    INSIGHT_HARNESS_BOUND,
    INSIGHT_SQLITE_BOUND,
    INSIGHT_FEW_SAMPLES,
    INSIGHT_KIND_COUNT
};

struct insight_type {
    const char *id;     /* "dispatch-bound" */
    const char *title;  /* "Dispatch-bound" */
    const char *advice; /* what to try next, as a sentence */
    bool casts_doubt;   /* on the number, as opposed to explaining it */
};

const struct insight_type *insight_type(enum insight_kind kind);

struct fact {
    const char *name; /* NULL ends a list */
    double value;
};

struct insight {
    enum insight_kind kind;
    const struct row *row; /* names the benchmark */
    const char *evidence;  /* a clause with no capital and no full stop */
    const struct fact *facts;
    double strength;     /* orders insights of one kind */
    bool is_of_slowdown; /* its benchmark is one of the slowdowns */
};

struct insights {
    struct insight *items; /* those of slowdowns first, then by importance */
    size_t count;
    size_t benchmark_count;
};

/* A series that the gate found regressed or suspect. */
struct slowdown {
    const struct row *row;
    double base;
    double head;
    bool is_regressed;
};

struct observations {
    struct rows base; /* may be empty; on both sides the later of two runs counts */
    struct rows head;
    struct slowdown *slowdowns; /* worst first */
    size_t slowdown_count;
};

struct insights insights_find(struct arena *arena, const struct observations *observations);

#endif
