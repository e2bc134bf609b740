/* Where to look in one profile, or in the difference between two. */
#ifndef EXPLAIN_RANKING_H
#define EXPLAIN_RANKING_H

#include "explain/sites.h"

enum { TARGET_LIMIT = 10 };

struct path_step {
    const struct site *site;
    bool is_own; /* false beneath a library that never calls back, whatever the frame looks like */
    /* The cost or growth that goes this way; for a caller in one profile, all that it carries. */
    double value;
};

/* A call or line to look at. Values are in the ranking's unit, and include what it calls. */
struct target {
    const struct site *site;
    double base; /* 0 for one profile */
    double head;
    double self;          /* the part of the head's that is spent in the line itself */
    const char *category; /* of work; NULL for plain computation */
    const char *advice;   /* NULL unless the profile shows that some fits */
    /* The costliest way there, or the one that grew most: from the root, through it, to a leaf. */
    struct path_step *path;
    size_t path_depth;
    size_t path_index;    /* of the target itself */
    size_t spent_index;   /* of the own line that the cost lies in: the target, or one beneath */
    size_t library_index; /* of the library function that the cost lies in; 0 if in none */
    size_t path_count;    /* distinct chains of callers that reach it */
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
    /* Rounds on one machine showed the head to be slower, so even growth is not the machine's. */
    bool is_known_slower;
};

/* What is known of the project's source. A zeroed struct knows nothing. */
struct source_hints {
    struct ownership ownership;
    struct changed_lines changed;
};

struct ranking {
    struct profile_side sides[SIDES];
    struct sites sites;
    enum basis basis;
    const char *unit;
    struct target *targets; /* most important first */
    size_t count;
    double whole;    /* what shares are of: the profile, or all the growth */
    double cut;      /* the part of it in stacks that miss the project's code */
    double slowdown; /* head over base outside the targets; 1 for counts that ignore speed */
    /* Set when those stacks hold more than any target, so that no target is the answer. */
    const char *recording_advice;
    struct strings notes; /* what limits the answer, as sentences */
};

/* Profiles that measure different things, or whose stacks cannot be matched, are an ERROR_INPUT. */
bool profiles_check_alike(const struct profile *base, const struct profile *head,
                          struct error *err);

/* `base` is NULL, or a profile that is like the head. */
struct ranking rank_profiles(struct arena *arena, const struct profile *base,
                             const struct profile *head, const struct workload *workload,
                             const struct source_hints *source);

#endif
