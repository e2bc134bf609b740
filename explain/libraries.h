/* What is known to belong to a library, a runtime, a harness or the kernel, frame by frame. */
#ifndef EXPLAIN_LIBRARIES_H
#define EXPLAIN_LIBRARIES_H

#include "explain/ownership.h"

/* ORIGIN_OWN when nothing in the frame's module, file or name says otherwise. */
enum origin known_origin(struct arena *scratch, const struct frame *frame);

/* Whether the frame's module, which it must have, is the system's or a runtime's. */
bool module_is_library(const struct frame *frame);

/* Whether a process or thread starts in this function, before any code of the project. */
bool is_entry_point(const char *function);

/* Whether the function interrupts whatever is running, which therefore did not call it. */
bool is_interruption(const char *function);

/* Whether this function heads work that a runtime does for itself, such as collecting garbage. */
bool is_runtime_worker(const char *function);

#endif
