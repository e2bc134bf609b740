#include "base/error.h"

#include <stdlib.h>

#include "base/buf.h"

/* Each builds the new text first, because the arguments may point into the old one. */

void error_record(struct error *err, enum error_kind kind, const char *format, ...)
{
    struct buf text = { 0 };
    va_list args;

    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    error_clear(err);
    err->kind = kind;
    err->message = text.data;
}

void error_prefix(struct error *err, const char *format, ...)
{
    struct buf text = { 0 };
    va_list args;

    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    if (err->message)
        buf_printf(&text, ": %s", err->message);
    free(err->message);
    err->message = text.data;
}

void error_advise(struct error *err, const char *format, ...)
{
    struct buf text = { 0 };
    va_list args;

    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    free(err->hint);
    err->hint = text.data;
}

void error_clear(struct error *err)
{
    free(err->message);
    free(err->hint);
    *err = (struct error){ 0 };
}
