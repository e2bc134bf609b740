/* The set-up that `bisect` and `backfill` share. */
#ifndef CLI_PAST_SUITES_H
#define CLI_PAST_SUITES_H

#include "cli/suite_options.h"
#include "measure/build.h"

/* What a command needs to measure past commits by the suites in the working tree. */
struct past_suites {
    struct workshop workshop;
    struct suite_configs suites;
    const char *config_path; /* from the repository's top */
};

/* Also refuses a job that may not run the project's code, and a folder outside git. */
bool past_suites_open(struct context *context, const struct suite_options *given,
                      struct past_suites *out, struct error *err);

/* Where the working tree has no suite, those of the commit `newest` serve. */
bool past_suites_choose(struct context *context, const struct suite_options *given,
                        const char *newest, struct past_suites *past, struct error *err);

/* The commit that a user's word names. What a shallow clone lacks of the history is fetched. */
bool past_commit_resolve(struct arena *arena, const char *top, const char *name, const char **sha,
                         struct error *err);

#endif
