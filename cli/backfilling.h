/* Wiring the builds of past commits to the store. */
#ifndef CLI_BACKFILLING_H
#define CLI_BACKFILLING_H

#include "base/backfill.h"
#include "cli/past_suites.h"

struct backfill_request {
    struct suite_options suites;
    const char *range; /* or one revision, or NULL */
    int commits;       /* 0 if not given */
    bool tags;
    const char *branch;
    int runs;
    bool again;
};

/* Each commit is stored as soon as it is measured, so after an error `out` has those that are. */
bool backfill_commits(struct context *context, const struct backfill_request *request,
                      struct backfill *out, struct error *err);

#endif
