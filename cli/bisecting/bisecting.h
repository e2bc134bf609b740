/* Wiring the search of measure/bisect/ to builds, rounds and the paired test. */
#ifndef CLI_BISECTING_BISECTING_H
#define CLI_BISECTING_BISECTING_H

#include "cli/past_suites.h"
#include "gate/paired/focus.h"
#include "measure/bisect/journal.h"
#include "measure/past_build.h"
#include "measure/turns.h"

struct bisect_request {
    const char *good; /* as the user names them */
    const char *bad;
    struct selector selector; /* its scenario is the pattern */
    struct suite_options suites;
    int max_rounds; /* 0 for the suite's */
    int seed;
    bool is_fresh;
};

bool bisect_run(struct context *context, const struct bisect_request *request,
                struct bisection *out, struct error *err);

/* Two commits at a time, measured for some of one suite's series. */
struct commit_rounds {
    struct arena *arena;
    struct past_builder builder;
    const struct policy *policy;
    const struct host *host;
    struct rows series;
    int seed;
    struct strings *notes;
    struct map built; /* by SHA, into `builds` */
    struct build *builds;
    struct map benchmarks;     /* that their first runs gave */
    struct strings last_lines; /* of the commit that failed last */
};

/* Builds it, once. One that gives none of the series is an ERROR_INPUT, as a broken one is. */
bool commit_rounds_build(struct commit_rounds *rounds, const char *sha, struct build *out,
                         struct error *err);

/*
 * Runs until the question is answered or, if it expects nothing, until the paired test decides. On
 * an ERROR_INPUT, `broken` is the commit that could not be measured.
 */
bool commit_rounds_compare(struct commit_rounds *rounds, const struct question *question,
                           struct verdict *out, const char **broken, struct error *err);

/* Chooses the suite and the series that got worse most, or sets the outcome if none did. */
bool bisect_compare_ends(const struct bisect_request *request, const struct past_suites *past,
                         const struct commit_rounds *common, struct bisection *result,
                         struct error *err);

#endif
