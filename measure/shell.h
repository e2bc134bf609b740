/* Running a user's shell command, and telling what became of one that failed. */
#ifndef MEASURE_SHELL_H
#define MEASURE_SHELL_H

#include "base/process.h"

/* Where and how commands run. A zeroed struct is this process's folder and environment. */
struct shell {
    const char *folder;
    struct strings variables; /* the whole environment, each "NAME=value" */
    bool is_contained;        /* nothing that a command starts outlives it */
};

/* Contained, and with this process's variables, apart from those that tie git to one repository. */
struct shell shell_inherit(struct arena *arena);

/* Sets a variable, or with NULL removes it. Copies of the struct are not affected. */
void shell_set(struct arena *arena, struct shell *shell, const char *name, const char *value);
const char *shell_get(const struct shell *shell, const char *name);

/* The process for a command. `wrapper` is a program with its arguments to run it under, or NULL. */
struct process shell_process(struct arena *arena, const struct shell *shell,
                             const struct strings *wrapper, const char *command);

/* The end of what it printed, without colours, blank lines or secrets; standard error is last. */
struct strings shell_last_lines(struct arena *arena, const struct process_result *result);

/* User and system time of all the commands that have ended. */
double children_cpu_seconds(void);

/* "exited with status 2", or "was ended by signal 11 (Segmentation fault)". */
const char *shell_ending(struct arena *arena, const struct process_result *result);

#endif
