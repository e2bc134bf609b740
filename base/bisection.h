/* What a search for the commit that caused a slowdown found. */
#ifndef BASE_BISECTION_H
#define BASE_BISECTION_H

#include "base/row.h"

/* One series on two commits, in logarithms that are positive where the later commit is worse. */
struct worsening {
    double size;
    double margin; /* half of its 95% interval; infinite where there is none */
    size_t rounds;
    double base; /* the two values, in the series' unit */
    double head;
};

/* A slowdown that was confirmed between `base` and the last of `commits`, and lies among them. */
struct stretch {
    const char *base;
    struct strings commits; /* oldest first */
    struct worsening slowdown;
};

struct broken_commit {
    const char *sha;
    const char *reason;
};

struct authored_commit {
    const char *sha;
    const char *subject;
    const char *author;
};

enum bisection_outcome {
    BISECTION_FOUND,     /* one stretch, of one commit */
    BISECTION_SPREAD,    /* no one commit accounts for it */
    BISECTION_UNDECIDED, /* the stretch could not be narrowed */
    BISECTION_NO_SLOWDOWN,
    BISECTION_UNCONFIRMED /* the ends may or may not differ */
};

struct bisection {
    enum bisection_outcome outcome;
    const char *good;
    const char *bad;
    const char *suite;        /* NULL for commands from flags */
    const struct row *series; /* NULL if the ends have none in common */
    struct worsening total;
    struct stretch *stretches; /* the largest first */
    size_t stretch_count;
    struct broken_commit *broken;
    size_t broken_count;
    struct authored_commit *candidates; /* the stretches' commits, in their order */
    size_t candidate_count;
    size_t comparisons;
    struct strings leads;
    struct strings notes;
};

#endif
