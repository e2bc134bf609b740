/* How a call reaches the schema's functions. The store retries and words the database's errors. */
#ifndef STORE_TRANSPORT_H
#define STORE_TRANSPORT_H

#include "base/file.h"

/* What a transport knows of a failed call, beyond the error's text. It starts zeroed. */
struct fault {
    /* Where the database itself refused. It then decides the error's kind, whatever was set. */
    const char *sqlstate;
    double retry_after; /* seconds that the server asked for */
};

/* An implementation puts this first in its own struct, and ties its handles to the arena. */
struct transport {
    const char *description; /* for people; never holds a secret */
    size_t part_bytes;       /* an upload is sent in parts of about this size */
    /* For what the database says while it works. May be NULL. */
    void (*note)(const char *format, ...) PRINTF_LIKE(1, 2);
    /*
     * One try at benchgate.FUNCTION(arguments), connecting first if need be. On failure `err` has
     * the server's own message and hint. Without a SQLSTATE, only an ERROR_OUTAGE is tried again.
     */
    bool (*call)(struct transport *transport, struct arena *arena, const char *function,
                 const char *arguments, struct bytes *reply, struct fault *fault,
                 struct error *err);
};

/* The SQLSTATE with which the schema's functions refuse their input. */
#define SQLSTATE_BAD_INPUT "BG400"
/* That of the notice with which they say what they wait for. */
#define SQLSTATE_WAITING "BG102"

#endif
