/* Counting the instructions that a command and its children execute outside the kernel. */
#ifndef MEASURE_INSTRUCTIONS_H
#define MEASURE_INSTRUCTIONS_H

#include "measure/shell.h"

enum instruction_counter { COUNTER_HARDWARE, COUNTER_CACHEGRIND };

/* The processor's own where it can be used, else cachegrind. Neither is an ERROR_SERVICE. */
bool instructions_choose_counter(enum instruction_counter *out, struct error *err);

/* "hardware" or "cachegrind". Their counts cannot be compared with each other. */
const char *instructions_counter_name(enum instruction_counter counter);

/* Runs the command for at most `seconds`. The count is set only if it succeeded. */
bool instructions_count(struct arena *arena, enum instruction_counter counter,
                        const struct shell *shell, const char *command, double seconds,
                        struct process_result *result, double *count, struct error *err);

#endif
