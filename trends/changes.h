/* When each series of a history changed, and by how much. */
#ifndef TRENDS_CHANGES_H
#define TRENDS_CHANGES_H

#include "trends/environment.h"

/* Fewer values fall into two ordered groups by chance too often for that to show anything. */
enum { FEWEST_COMMITS_FOR_CHANGE = 12 };

/* A number that cannot be given is NaN. */
struct change {
    const struct timeline *timeline; /* for a suite: one of its members */
    bool is_drift;
    bool is_worse;
    bool with_suite; /* a series' share in a change of its suite */
    double before;   /* in the series' unit; NaN for a suite */
    double after;
    /* After over before. A suite's is its typical member's, inverting throughputs among times. */
    double ratio;
    double ci_low;
    double ci_high;
    size_t commit;          /* its number in the history */
    const struct row *at;   /* of the commit where it most likely began */
    const struct row *from; /* the last that is surely at the old level */
    const struct row *to;   /* the first that is surely at the new */
    size_t commit_count;    /* measured commits after `from`, up to `to` */
    struct environment_changes environment;
    /* For a suite: the timelines that moved, and how many there were in all. */
    const struct timeline **members;
    size_t member_count;
    size_t suite_size;
};

/* Oldest first. */
struct changes {
    struct change *items;
    size_t count;
};

/* Where nineteen in twenty of a series' runs fall, from a commit until the next band's. */
struct band {
    size_t commit;
    double low;
    double level;
    double high;
};

/* What was found in one timeline. */
struct trend {
    struct changes changes; /* its shares in the suite's included */
    struct band *bands;
    size_t band_count;
};

struct trends {
    struct timelines timelines;
    struct trend *series;   /* one for each timeline */
    struct changes changes; /* each once: a suite's stands for its members' shares */
};

/*
 * Finds the changes of the timelines for which `wanted` is set; the others serve to tell the
 * runner's noise and the suite's changes. Changes smaller than the policy's smallest are left out.
 */
struct trends trends_find(struct arena *arena, const struct timelines *timelines,
                          const bool *wanted);

/* The change that begins with a point of a timeline, or NULL. */
const struct change *trends_change_at(const struct trends *trends, size_t timeline, size_t point);

/* "step" or "drift"; and "worse" or "better", or NULL for a metric that has no direction. */
const char *change_kind(const struct change *change);
const char *change_direction(const struct change *change);

#endif
