/* An intended slowdown, which the store keeps and the gate honours. */
#ifndef BASE_ACCEPTANCE_H
#define BASE_ACCEPTANCE_H

#include "base/row.h"

struct acceptance {
    int64_t id;
    int pr;          /* for a pull request, or 0 */
    const char *sha; /* else for this commit */
    /* Patterns as text_matches takes them. `scenario` is tried on the name too. */
    const char *source;
    const char *scenario;
    const char *runtime;
    const char *metric;
    const char *host; /* tried on the runner label too */
    double max_ratio; /* how many times worse, so above 1 for a throughput too */
    const char *who;
    const char *reason;
    int64_t accepted_at;
    /*
     * The `sha` and `head_sha` of its pull request's runs, and their trees: these find its merge.
     */
    struct strings commits;
    struct strings trees;
};

struct acceptances {
    struct acceptance *items;
    size_t count;
};

#endif
