/* The flags that choose suites or stand in for one, and the suites that they come to. */
#ifndef CLI_SUITE_OPTIONS_H
#define CLI_SUITE_OPTIONS_H

#include "cli/command.h"
#include "measure/suites.h"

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

/* Refuses flags that contradict each other. */
bool suite_options_check(const struct suite_options *given, struct error *err);

/* The one suite that --run describes. */
struct suite_configs suite_options_own_suite(struct arena *arena,
                                             const struct suite_options *given);

/* The error for a configuration without suites. */
bool suite_options_refuse_none(const struct config *config, struct error *err);

/* Lets the flags override a suite's keys, and finishes it. */
bool suite_options_apply(const struct suite_options *given, struct suite_config *suite,
                         struct error *err);

#endif
