/* Any commit of a history, built by the first recipe under which its benchmarks run. */
#ifndef MEASURE_PAST_BUILD_H
#define MEASURE_PAST_BUILD_H

#include "measure/build.h"

struct past_builder {
    const struct workshop *workshop;
    const struct suite_config *suite; /* today's, which is tried before the commit's own */
    const char *config_path;          /* where commits have theirs, from the top */
    const char *benchmarks_from;      /* the commit whose benchmark_files to use, or NULL */
    const char *folder;               /* builds that it already holds are reused */
};

struct past_build {
    struct build build;
    struct rows rows;       /* of one run, which has also warmed it up */
    const char *difference; /* how it was built otherwise than the suite says, or NULL */
};

/*
 * `asked` may narrow the run. A commit that cannot be built or run is an ERROR_INPUT, which speaks
 * of "the commit"; `build.last_lines` then has the end of the output.
 */
bool past_build_create(struct arena *arena, const struct past_builder *builder, const char *sha,
                       const struct rows *asked, struct past_build *out, struct error *err);

/* Runs it again, for new `rows`. */
bool past_build_run(struct arena *arena, const struct past_builder *builder,
                    const struct rows *asked, struct past_build *built, struct error *err);

/* A text that differs where the suite, or this process's variables, would give other builds. */
const char *suite_fingerprint(struct arena *arena, const struct suite_config *suite,
                              const struct recipe *recipe);

#endif
