/* Where to look in one profile, or in the difference between two. */
#ifndef EXPLAIN_RANKING_H
#define EXPLAIN_RANKING_H

#include "explain/ledger.h"
#include "explain/theme.h"

enum { TARGET_LIMIT = 10 };

struct path_step {
    const struct frame *frame;
    bool is_own;
};

/* Values are in the ranking's unit. Those of a base are 0 for one profile. */
struct target {
    const struct frame *frame; /* in the head profile */
    bool is_own;
    enum theme theme;
    double base; /* charged to the line; with two profiles, to its whole function */
    double head;
    double line_growth; /* the line's own part of head - base */
    double self;        /* the part of the line's cost that is spent in the line itself */
    double share;       /* of the whole profile, or of all the growth */
    /* The costliest way there, or the one that grew most: from the root, through it, to a leaf. */
    struct path_step *path;
    size_t path_depth;
    size_t path_index;  /* of the target itself */
    size_t spent_index; /* of the call beneath it that gives the theme, else the next; or 0 */
    size_t path_count;  /* distinct chains of callers that reach it */
};

/* How two profiles are brought to the same amount of work. */
enum basis {
    BASIS_EQUAL_WORK, /* nothing says otherwise */
    BASIS_COUNTED,    /* each is divided by its count of operations */
    BASIS_MEASURED    /* each is scaled to the cost per operation that a benchmark measured */
};

struct workload {
    enum basis basis;
    double base; /* positive operations or costs, as the basis has it */
    double head;
    const char *unit; /* of a measured cost */
};

struct ranked_side {
    struct ledger ledger; /* its profile is NULL for a base that was not given */
    double scale;         /* from the profile's values to the ranking's */
};

struct ranking {
    struct ranked_side base;
    struct ranked_side head;
    enum basis basis;
    const char *unit;
    struct target *targets; /* most important first */
    size_t count;
    struct strings notes; /* what limits the answer, as sentences */
};

/* Profiles that measure different things are an ERROR_INPUT. */
bool profiles_check_alike(const struct profile *base, const struct profile *head,
                          struct error *err);

/* `base` is NULL, or a profile that is like the head. */
struct ranking rank_profiles(struct arena *arena, const struct profile *base,
                             const struct profile *head, const struct workload *workload,
                             const struct ownership *ownership);

/* A value of the ranking for people, as in "1.65 s" or "412 µs/op". */
const char *ranking_amount(struct arena *arena, const struct ranking *ranking, double value);

/* What was found about a target, in one sentence. */
const char *target_sentence(struct arena *arena, const struct ranking *ranking,
                            const struct target *target);

/* The path as "a → b → c", shortened around the target. */
const char *target_path_text(struct arena *arena, const struct target *target);

#endif
