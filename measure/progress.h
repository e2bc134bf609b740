/* How long work tells the user what it is doing. */
#ifndef MEASURE_PROGRESS_H
#define MEASURE_PROGRESS_H

#include "base/text.h"

struct progress {
    void (*step)(const char *format, ...) PRINTF_LIKE(1, 2);   /* the start of something long */
    void (*update)(const char *format, ...) PRINTF_LIKE(1, 2); /* may come many times a second */
    void (*warn)(const char *format, ...) PRINTF_LIKE(1, 2);
};

#endif
