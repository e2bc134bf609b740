#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/console.h"
#include "cli/context.h"

bool context_flush(struct context *context, struct error *err)
{
    size_t length = context->out.length;

    console_progress_done();
    bool ok = fwrite(buf_text(&context->out), 1, length, stdout) == length && fflush(stdout) == 0;

    buf_set_length(&context->out, 0);
    /* A reader that has seen enough, as `head` does, is no fault. */
    if (ok || errno == EPIPE)
        return true;
    return error_set(err, ERROR_SERVICE, "could not write to standard output: %s", strerror(errno));
}
