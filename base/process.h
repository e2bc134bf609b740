/* Running another program, never through a shell. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include "base/file.h"

struct process {
    const char *const *argv; /* ends with NULL; argv[0] is looked up on PATH */
    const char *folder;      /* where it runs; NULL for here */
    double timeout_seconds;  /* its process group is killed after this long; 0 for no limit */
    const char *const *environment; /* "NAME=value", ending with NULL; NULL for this process's */
    bool merges_errors;             /* its standard error goes to `out`, in the order of writing */
    /* All that it starts is ended when it exits or times out, and when this process ends. */
    bool is_contained;
    /* Runs in the child before the program does. Returning false, with errno set, fails the run. */
    bool (*prepare)(void *data);
    void *prepare_data;
};

struct process_result {
    int status; /* the exit status, or 128 plus the signal */
    bool timed_out;
    double seconds;
    struct bytes out;
    struct bytes errors;
};

/* Standard input is empty. False only when the program could not be started. */
bool process_run(struct arena *arena, const struct process *process, struct process_result *result,
                 struct error *err);

#endif
