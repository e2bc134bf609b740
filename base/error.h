/*
 * The lowest layer states the fact, callers add the place, and only main prints.
 * A message is one lower-case line with no full stop; advice goes in the hint.
 * A zeroed struct holds no error. The setters return false, for `return error_set(...)`.
 */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>

#include "base/arena.h"

enum error_kind {
    ERROR_NONE,
    ERROR_USAGE,
    ERROR_CONFIG,
    ERROR_INPUT,
    ERROR_SERVICE, /* the database, a forge or the system refused, and would again */
    ERROR_OUTAGE   /* they could not be reached or were busy: trying later may work */
};

struct error {
    enum error_kind kind;
    char *message;
    char *hint;
};

void error_record(struct error *err, enum error_kind kind, const char *format, ...)
    PRINTF_LIKE(3, 4);
void error_prefix(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);
void error_advise(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool error_failed(void)
{
    return false;
}

/* Macros, so that compilers and analysers see that the result is always false. */
#define error_set(err, kind, ...) (error_record(err, kind, __VA_ARGS__), error_failed())
#define error_wrap(err, ...) (error_prefix(err, __VA_ARGS__), error_failed())
#define error_hint(err, ...) (error_advise(err, __VA_ARGS__), error_failed())

/* Frees the texts. Call it on every error that is handled rather than passed up. */
void error_clear(struct error *err);

#endif
