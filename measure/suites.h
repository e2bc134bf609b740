/* The [suite] sections of benchgate.ini: how a project's benchmarks are built and run. */
#ifndef MEASURE_SUITES_H
#define MEASURE_SUITES_H

#include "base/config.h"
#include "measure/command.h"

/* The part of a suite that changes with the build system. Only `run` and `folder` are required. */
struct recipe {
    const char *build;
    const char *run;
    const char *only;
    const char *output; /* from `folder` */
    const char *folder; /* from the repository's top; "" for the top itself */
};

struct suite_config {
    const char *name; /* NULL for the suite that flags describe */
    struct recipe recipe;
    enum measure measure;
    const char *profile; /* records one, or is "off"; NULL to choose a profiler */
    double time_limit;   /* seconds: for the rounds, and for each build */
    size_t max_rounds;
    /* Patterns, from the repository's top. */
    struct strings paths;
    struct strings benchmark_files;
    struct strings pass_env; /* variables that the commands get although they look like secrets */
};

struct suite_configs {
    struct suite_config *items;
    size_t count;
};

/* With the defaults, and no commands. */
struct suite_config suite_config_start(const char *name, const char *folder);

/* `folder` is where the file lies, from the repository's top. */
bool suite_configs_read(struct arena *arena, const struct config *config, const char *folder,
                        struct suite_configs *out, struct error *err);

/* Those of the file at `path` in a commit. A file that is absent or faulty has none. */
struct suite_configs suite_configs_at(struct arena *arena, const char *sha, const char *path);

/* NULL if there is none of that name. */
const struct suite_config *suite_configs_find(const struct suite_configs *suites, const char *name);

/* Keeps the named ones, or all if there are no names. An unknown name is an ERROR_USAGE. */
bool suite_configs_select(struct arena *arena, struct suite_configs *suites,
                          const struct strings *names, struct error *err);

/* Refuses keys that contradict each other, and settles the measure where they imply it. */
bool suite_config_finish(struct suite_config *suite, struct error *err);

/* Measuring for longer excuses nothing, so a change may raise the limits. `proposed` may be NULL.
 */
void suite_config_take_limits(struct suite_config *suite, const struct suite_config *proposed);

bool recipes_are_equal(const struct recipe *a, const struct recipe *b);

#endif
