/* How long work tells the user what it is doing. */
#ifndef MEASURE_PROGRESS_H
#define MEASURE_PROGRESS_H

#include "base/text.h"

struct progress {
    void (*show)(const char *format, ...) PRINTF_LIKE(1, 2); /* replaces the line before */
    void (*warn)(const struct strings *warnings);
};

#endif
