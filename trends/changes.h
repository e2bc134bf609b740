/* When each series of a history changed, and by how much. */
#ifndef TRENDS_CHANGES_H
#define TRENDS_CHANGES_H

#include "trends/coincidence.h"

/* A number that cannot be given is NaN. */
struct change {
    const struct trace *trace; /* for a suite: one of its members */
    bool is_drift;
    bool is_worse;
    bool with_suite; /* a series' share in a change of its suite */
    double before;   /* in the series' unit; NaN for a suite */
    double after;
    /* After over before. A suite's is its typical member's, inverting throughputs among times. */
    double ratio;
    double ci_low;
    double ci_high;
    size_t moment;
    const struct row *at;   /* of the commit where it most likely began */
    const struct row *from; /* the last that is surely at the old level */
    const struct row *to;   /* the first that is surely at the new */
    size_t commit_count;    /* measured commits after `from`, up to `to` */
    struct coincidences coincidences;
    /* For a suite: the traces that moved, and how many there were in all. */
    const struct trace **members;
    size_t member_count;
    size_t suite_size;
};

/* Oldest first. */
struct changes {
    struct change *items;
    size_t count;
};

/* Where nineteen in twenty of a series' runs fall, from a moment until the next band's. */
struct band {
    size_t moment;
    double low;
    double level;
    double high;
};

struct shape {
    struct changes changes; /* its shares in the suite's included */
    struct band *bands;
    size_t band_count;
};

struct survey {
    struct traces traces;
    struct shape *shapes;   /* one for each trace */
    struct changes changes; /* each once: a suite's stands for its members' shares */
};

/*
 * Surveys the traces for which `wanted` is set; the others serve to tell the runner's noise and
 * the suite's changes. Changes smaller than the policy's smallest are left out.
 */
struct survey survey_traces(struct arena *arena, const struct traces *traces, const bool *wanted);

#endif
