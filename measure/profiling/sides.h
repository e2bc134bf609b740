/* Profiling one benchmark on both sides of a regression, alike and by the profiler that fits. */
#ifndef MEASURE_PROFILING_SIDES_H
#define MEASURE_PROFILING_SIDES_H

#include "measure/build.h"
#include "measure/profiling/recording.h"
#include "measure/turns.h"

struct profiling {
    const struct workshop *workshop;
    const struct suite_config *suite;
    struct build builds[SIDE_COUNT]; /* replaced by others if they lack debug information */
    struct arena *rebuilt;           /* holds those */
    bool has_rebuilt;
    size_t benchmark_count; /* of the suite; 0 if not known */
    struct profile_reader readers[SIDE_COUNT];
};

/* False for `profile = off`, and where BENCHGATE_PROFILING is "off". */
bool profiling_is_wanted(const struct suite_config *suite);

/*
 * `rows` are the benchmark as each side names it. `is_alone` tells whether the profiles are of it
 * alone, or of the whole suite. Any failure, such as a missing profiler, is for the caller to note.
 */
bool profiling_record(struct arena *arena, struct profiling *profiling,
                      const struct row rows[SIDE_COUNT], bool is_of_memory, bool *is_alone,
                      struct error *err);

#endif
