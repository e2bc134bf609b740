/*
 * The private server: a Postgres that benchgate creates in BENCHGATE_HOME and that listens only on
 * a Unix socket, inside a folder that only its user can enter.
 */
#ifndef STORE_LOCAL_H
#define STORE_LOCAL_H

#include "base/error.h"

struct local_server {
    const char *description;
    const char *folder;        /* HOME/postgres, which belongs to the user */
    const char *server_folder; /* its "server", which belongs to whom the server runs as */
    const char *socket_folder; /* that, or a short link to it */
    const char *url;
};

/* Works out the paths, and touches nothing. */
bool local_locate(struct arena *arena, struct local_server *server, struct error *err);

bool local_is_running(struct arena *arena, const struct local_server *server);

/* Creates it and starts it, as far as needed. Several commands may do so at once. */
bool local_start(struct arena *arena, const struct local_server *server, struct error *err);

bool local_stop(struct arena *arena, const struct local_server *server, bool *was_running,
                struct error *err);

#endif
