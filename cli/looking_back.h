/* What `history` and `changes` share: their operands and options, and finding the series. */
#ifndef CLI_LOOKING_BACK_H
#define CLI_LOOKING_BACK_H

#include "cli/context.h"
#include "cli/options.h"
#include "trends/changes.h"

struct looking_back {
    const char *format;
    const char *source;
    const char *runtime;
    const char *metric;
    const char *host;
    const char *since;
    int limit;       /* 0 where it is not given */
    int usual_limit; /* without a range's start */
    /* Read the series not asked for, which tell the runner's noise, even if no change shows. */
    bool with_suites;
};

#define LOOKING_BACK_USAGE "[PATTERN] [FROM..TO] [PATH] [OPTION...]"

/* clang-format off */
#define LOOKING_BACK_OPTIONS(limit_help) \
    TEXT_OPTION("source", struct looking_back, source, "PATTERN", "only these harnesses"), \
    TEXT_OPTION("runtime", struct looking_back, runtime, "PATTERN", "only these runtimes"), \
    TEXT_OPTION("metric", struct looking_back, metric, "PATTERN", \
                "these metrics (default: the gated ones)"), \
    TEXT_OPTION("host", struct looking_back, host, "PATTERN", "only these hosts"), \
    TEXT_OPTION("since", struct looking_back, since, "WHEN", \
                "after this tag, commit, date or age (7d)"), \
    INTEGER_OPTION("limit", struct looking_back, limit, 1, 100000, limit_help)
/* clang-format on */

/*
 * Finds the trends of the series that the command line asks for, and says if they are only part of
 * the history. That there are none is an ERROR_INPUT.
 */
bool look_back(struct context *context, const struct looking_back *options, struct trends *out,
               struct error *err);

#endif
