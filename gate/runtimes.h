/* Two runtimes side by side, on the benchmarks that both ran. */
#ifndef GATE_RUNTIMES_H
#define GATE_RUNTIMES_H

#include "gate/judge.h"
#include "gate/policy.h"

/* The finding has no status: neither runtime is a change to the other. */
struct matchup {
    const struct row *row; /* the head runtime's */
    enum better better;
    struct finding finding;
};

/* A benchmark that could not be compared. */
struct leftover {
    const struct row *row; /* a failure, or a measurement that the other runtime lacks */
    const char *reason;
};

struct runtime_comparison {
    const char *base;
    const char *head;
    struct matchup *matchups; /* in the order of the rows */
    size_t count;
    struct leftover *leftovers;
    size_t leftover_count;
    /*
     * The geometric mean over `averaged` matchups, sizes and zeros apart. Where times and
     * throughputs are mixed, the throughputs enter inverted, as times.
     */
    struct matchup mean;
    size_t averaged;
    struct strings notes;
};

/* In order of first appearance. */
struct strings runtimes_of(struct arena *arena, const struct rows *rows);

struct runtime_comparison runtimes_compare(struct arena *arena, const struct rows *rows,
                                           const char *base, const char *head,
                                           const struct policy *policy);

#endif
