/* The flags that choose suites or stand in for one, and the suites that they come to. */
#ifndef CLI_SUITE_OPTIONS_H
#define CLI_SUITE_OPTIONS_H

#include "cli/command.h"
#include "measure/build.h"

struct suite_options {
    struct strings names;
    struct recipe recipe;
    const char *measure;
    double time_limit;
};

/* The rows of an option table, for a struct that has them as its member `suites`. */
#define SUITE_OPTIONS(type, time_limit_help)                                                       \
    LIST_OPTION("suite", type, suites.names, "NAME", "run this suite alone; may be repeated"),     \
        TEXT_OPTION("build", type, suites.recipe.build, "CMD", "with --run: builds a checkout"),   \
        TEXT_OPTION("run", type, suites.recipe.run, "CMD",                                         \
                    "measure this in place of the file's suites"),                                 \
        TEXT_OPTION("only", type, suites.recipe.only, "CMD",                                       \
                    "with --run: runs {regex} or {names}"),                                        \
        TEXT_OPTION("output", type, suites.recipe.output, "PATH",                                  \
                    "with --run: the results that it writes"),                                     \
        CHOICE_OPTION("measure", type, suites.measure, MEASURE_NAMES, "what to compare"),          \
        NUMBER_OPTION("time-limit", type, suites.time_limit, "SECONDS", 0.001, 1e7,                \
                      time_limit_help)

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
