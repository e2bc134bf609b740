/* Something that got worse on a branch and stayed so, which the store keeps and trends/ follows. */
#ifndef BASE_REGRESSION_H
#define BASE_REGRESSION_H

#include "base/row.h"

/* Worst first, which is the order of reports. */
enum regression_kind { REGRESSION_CRASH, REGRESSION_STEP, REGRESSION_DRIFT, REGRESSION_VANISHED };

enum regression_state {
    REGRESSION_OPEN,
    REGRESSION_FIXED,
    REGRESSION_ACCEPTED,
    REGRESSION_ENVIRONMENT
};

/* Unknown values and times are as in a row. */
struct regression {
    int64_t id; /* 0 until it is stored */
    const char *branch;
    enum regression_kind kind;

    /* One of many benchmarks has `members` in place of a name, and only a source, runtime, host. */
    const char *source;
    const char *scenario;
    const char *name;
    const char *runtime;
    const char *metric;
    const char *unit;
    const char *benchmark_version;
    const char *host;
    struct strings members;
    int64_t suite_size;

    double before;
    double after;
    double ratio; /* after over before, whichever direction is better */
    double ci_low;
    double ci_high;
    double size;       /* the logarithm of how many times worse; finite for a step from zero too */
    double share_left; /* of that size, after later gains: from 1 down to 0 */
    const char *note;  /* a crash's message, or what changed in the environment */

    /* Where it most likely began. */
    const char *sha;
    const char *subject;
    int64_t pr;
    const char *run_id;
    const char *run_url;
    int64_t began_at;
    /* The measured commits that it lies between, and when the later one was measured. */
    const char *from_sha;
    const char *to_sha;
    int64_t ended_at;
    int64_t commits;       /* that may be the cause */
    bool blames_pr;        /* it is recent, and came with that pull request and no other */
    const char *bisection; /* the outcome of bisect, as its JSON has it */
    int64_t bisected_at;   /* if set, `sha` and `commits` are bisect's answer and stay */
    int64_t detected_at;

    enum regression_state state;
    bool is_set_by_hand;
    const char *state_by;
    const char *reason;
    int64_t state_at;
    int64_t acceptance_id; /* the stored acceptance that accepted it */
    const char *fixed_sha;
    int64_t fixed_at; /* when that commit was measured */

    int64_t commented_at; /* on its pull request */
    int64_t notified_at;  /* to the webhook */

    bool is_changed; /* since it was read */
};

struct regressions {
    struct regression *items;
    size_t count;
    int64_t revision; /* of the repository's regressions, when they were read */
};

const char *regression_kind_name(enum regression_kind kind);
const char *regression_state_name(enum regression_state state);
bool regression_kind_parse(const char *text, enum regression_kind *out);
bool regression_state_parse(const char *text, enum regression_state *out);

/* A step or a drift, which has a size. */
bool regression_is_slowdown(const struct regression *regression);

/* The one with this id, or NULL. */
struct regression *regressions_find(const struct regressions *all, int64_t id);

#endif
