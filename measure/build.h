/* One revision, checked out and built by a suite's recipe, and so ready to be measured. */
#ifndef MEASURE_BUILD_H
#define MEASURE_BUILD_H

#include "measure/checkout.h"
#include "measure/suites.h"

/* What all the builds of one invocation have in common. */
struct workshop {
    const char *top; /* of the user's repository */
    const struct ingest_options *ingest;
    const struct progress *progress;
    const struct map *taken; /* as a measured_command has it */
};

struct build_request {
    const struct suite_config *suite;
    const struct recipe *recipe;
    struct revision revision;
    const struct revision *benchmarks_from; /* whose benchmark_files to use; NULL for its own */
    const char *side;                       /* what messages call it: "base" */
    /* Its own, and emptied first. Builds that are compared need paths of equal length. */
    const char *folder;
    const char *debug_hooks; /* a folder for scripts that add -g to compilers; NULL for none */
};

struct build {
    struct build_request request;
    const char *checkout;
    struct measured_command command;
    struct strings removed;    /* benchmark files that `benchmarks_from` no longer has */
    struct strings withheld;   /* variables that looked like secrets */
    struct strings last_lines; /* of the output of a build that failed */
};

/* A build that fails or takes longer than the suite's time limit is an ERROR_INPUT. */
bool build_create(struct arena *arena, const struct workshop *workshop,
                  const struct build_request *request, struct build *out, struct error *err);

/* The same for a folder in which build_create has already succeeded with this request. */
bool build_reuse(struct arena *arena, const struct workshop *workshop,
                 const struct build_request *request, struct build *out, struct error *err);

#endif
