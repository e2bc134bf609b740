/* Finding and running Postgres's own programs for the private server. */
#ifndef STORE_LOCAL_PROGRAMS_H
#define STORE_LOCAL_PROGRAMS_H

#include <sys/types.h>

#include "base/error.h"

/*
 * The server refuses to run as root, and the account that stands in may be unable to reach a folder
 * in root's home by its path. So the programs get the folder as an open descriptor, and find it
 * through /proc. The server keeps that descriptor, and any lock on it, for as long as it lives.
 */
struct runner {
    int descriptor;   /* of the server's folder */
    const char *path; /* what the programs call that folder */
    bool changes_user;
    uid_t user;
    gid_t group;
};

/* Opens the folder, until the arena is released. Root hands it to the account that stands in. */
bool runner_open(struct arena *arena, const char *folder, struct runner *runner, struct error *err);

/* Runs a program to its end. An exit status other than 0 is an error with its last words. */
bool runner_run(struct arena *arena, const struct runner *runner, const char *const *argv,
                struct error *err);

/* The folder of initdb and pg_ctl of a major version, or of the newest for 0; NULL if none. */
const char *postgres_program_folder(struct arena *arena, long version);

#endif
