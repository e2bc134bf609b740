/* Running a command under a profiler. What the files hold is for a profile_reader to say. */
#ifndef MEASURE_PROFILING_RECORDING_H
#define MEASURE_PROFILING_RECORDING_H

#include "base/row.h"
#include "measure/shell.h"

/* Of the stacks that pass through the project's own code. */
struct own_cost {
    double seconds; /* 0 where the profile does not count time */
    bool has_lines;
};

struct profile_reader {
    void *data;
    /* Keeps the profile that has most of the project's code. That none has any is an error. */
    bool (*take)(void *data, const struct strings *files, const char *sample_type,
                 struct own_cost *cost, struct error *err);
};

struct recording {
    struct arena *arena;
    struct shell shell;
    const char *command;
    const char *project;         /* the folder that has its programs */
    double time_limit;           /* seconds for each run; 0 for none */
    const struct row *benchmark; /* that Go is to run alone; may be NULL */
    bool is_of_memory;
    struct profile_reader reader;
    /* Filled in by each run. */
    const char *folder;
    double seconds;
    double cpu_seconds;
    struct own_cost cost;
    struct strings last_lines; /* of a command that failed */
};

enum profiler { PROFILER_NONE, PROFILER_GO, PROFILER_NODE };

/* Switches on Go's and Node's own profilers. `used` is that which saw the work, if one did. */
bool record_by_runtime(struct recording *recording, enum profiler *used, struct error *err);

/* Runs the command `repeats` times, which are expected to take `cpu_seconds` in all. */
bool record_with_perf(struct recording *recording, int repeats, double cpu_seconds,
                      struct error *err);

/* One run under whichever of those three turns out to fit. */
bool record_once(struct recording *recording, struct error *err);

bool record_with_callgrind(struct recording *recording, struct error *err);

/* The command is itself a profiler's, as a suite's `profile` key gives it. */
bool record_by_command(struct recording *recording, struct error *err);

#endif
