/* Trying a suite on the working tree, as a check would build and run it. */
#ifndef MEASURE_PROJECTS_TRIAL_H
#define MEASURE_PROJECTS_TRIAL_H

#include "measure/build.h"

struct trial {
    size_t benchmarks;
    bool is_timed_whole; /* it gave no results, so its time is the one benchmark */
    double run_seconds;
    struct strings last_lines; /* of the output, after a failure */
};

/* Builds in a scratch checkout, runs the suite once, and asks `only` for one benchmark. */
bool trial_run(struct arena *arena, const struct workshop *workshop,
               const struct suite_config *suite, const char *head, struct trial *out,
               struct error *err);

#endif
