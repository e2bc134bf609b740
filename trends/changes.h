/* When each series of a history changed, and by how much. */
#ifndef TRENDS_CHANGES_H
#define TRENDS_CHANGES_H

#include "trends/commit_log.h"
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
    double size;   /* the logarithm of how many times worse; finite for a step from zero too */
    double margin; /* half the width of that one's interval */
    /* Numbers in the history: of the commit after `from`, of `at` and of `to`. */
    size_t first_commit;
    size_t commit;
    size_t last_commit;
    const struct row *at;           /* of the commit where it most likely began */
    const struct row *from;         /* the last that is surely at the old level */
    const struct row *to;           /* the first that is surely at the new */
    size_t commit_count;            /* measured commits after `from`, up to `to` */
    size_t candidate_count;         /* the same with the unmeasured ones, where those are known */
    const struct commit *described; /* `at`'s commit, or NULL */
    struct environment_changes environment;
    /* For a suite: the timelines that moved, and how many there were in all. */
    const struct timeline **members;
    const double *member_ratios;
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

/* A shift of level, however small or unsure. */
struct move {
    struct change change;
    double size; /* as the change's, less what the suite moved at the same time */
    bool is_listed;
};

/* What was found in one timeline, or in a suite as a whole. */
struct trend {
    struct changes changes; /* its shares in the suite's included */
    struct band *bands;
    size_t band_count;
    struct move *moves; /* its own, oldest first */
    size_t move_count;
    struct sequence course; /* its logarithms, without the noise that the suite shares */
    double reach;           /* nineteen in twenty of them lie this close to their level */
};

struct suite_trend {
    size_t first; /* its timelines among those of the trends */
    size_t count;
    struct trend trend; /* of its median series; it has moves and a course only */
};

struct trends {
    struct timelines timelines;
    struct trend *series;   /* one for each timeline */
    struct changes changes; /* each once: a suite's stands for its members' shares */
    struct suite_trend *suites;
    size_t suite_count;
    const struct commit_log *log; /* NULL until it is described */
    bool is_partial;              /* older runs were left out that the user did not rule out */
};

/*
 * Finds the changes of the timelines for which `wanted` is set; the others serve to tell the
 * runner's noise and the suite's changes. Changes smaller than the policy's smallest are left out.
 */
struct trends trends_find(struct arena *arena, const struct timelines *timelines,
                          const bool *wanted);

/* The timelines that the gate would judge. */
const bool *timelines_gated(struct arena *arena, const struct timelines *timelines);

/* Keeps a copy of the log, and sets each change's `candidate_count` and `described`. */
void trends_describe(struct arena *arena, struct trends *trends, const struct commit_log *log);

/*
 * Keeps the points and changes of the commits from `first` up to but not including `end`, and the
 * timelines that have any. Sizes stay those that the whole history gave. Drops the suites.
 */
void trends_crop(struct trends *trends, size_t first, size_t end);

/* How much of it, from 0 to 1, lies in the commits from `first` up to `end`. */
double change_share_within(const struct change *change, size_t first, size_t end);

/* Whether a step came with another host or processor, so that it says little about the code. */
bool change_is_of_host(const struct change *change);

/* The change that begins with a point of a timeline, or NULL. */
const struct change *trends_change_at(const struct trends *trends, size_t timeline, size_t point);

/* "step" or "drift"; and "worse" or "better", or NULL for a metric that has no direction. */
const char *change_kind(const struct change *change);
const char *change_direction(const struct change *change);

#endif
