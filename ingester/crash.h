/* What runtimes, shells and build tools print when a harness dies. */
#ifndef INGESTER_CRASH_H
#define INGESTER_CRASH_H

#include "ingester/reader.h"

/* Whether the line is such a message. A result that follows it may show that the run went on. */
bool is_crash_message(const char *line);

/* The failed benchmark `name`: the one that was running or, if none is known, the program. */
void crash_add(struct reader *reader, const char *name, const char *message);

/* How far `cargo bench` has come. Start with zeros. */
struct cargo_run {
    const char *target;  /* from cargo's "Running" line, which only stderr has */
    const char *crash;   /* the first sign of one, since the last result */
    const char *command; /* that reruns the target, where cargo gives it */
    bool is_explained;   /* a failed benchmark accounts for this target's exit status */
};

/*
 * Takes a line that is no result, and tells whether a target has ended in a crash. That is added as
 * a failure: of `*running`, which it makes NULL, or else of the run. A new target starts a report.
 */
bool cargo_watch(struct reader *reader, struct cargo_run *run, const char *line,
                 const char **running);
/* The same at the end of a target. */
bool cargo_end_target(struct reader *reader, struct cargo_run *run, const char **running);

#endif
