/* Bringing the regressions on record up to date with a branch's history. */
#ifndef TRENDS_REGRESSIONS_UPDATE_H
#define TRENDS_REGRESSIONS_UPDATE_H

#include "base/regression.h"
#include "trends/branch.h"

/* What an update goes by. It does not depend on the record, so one serves for several tries. */
struct branch_evidence {
    const char *name;
    const struct policy *policy;
    struct analysed_branch history;
    struct rows failures; /* of the newest runs that have any, with their messages */
    struct acceptances acceptances;
};

/*
 * Appends the new ones, oldest first, and marks them and those that it changes. The forge, if the
 * sources have one, is asked for pull requests and what their comments accept.
 */
void regressions_update(const struct sources *sources, const struct branch_evidence *evidence,
                        int64_t now, struct regressions *all);

#endif
