/* Choosing a database and connecting to it. */
#ifndef STORE_OPEN_H
#define STORE_OPEN_H

#include "store/address.h"
#include "store/store.h"

struct store_options {
    const char *db; /* --db: a URL, "local" or NULL */
    /* Says what a slow call waits for, perhaps from another thread. May be NULL. */
    void (*note)(const char *format, ...) PRINTF_LIKE(1, 2);
    bool in_ci; /* the private server must then be asked for */
};

/*
 * Chooses the database, connects, and checks that its schema is this program's. The private server
 * is created, started and migrated as needed. The store is closed when the arena is released.
 */
bool store_open(struct arena *arena, const struct store_options *options, struct store **out,
                struct error *err);

/* The same without the check or the migration, for commands that look after the database. */
bool store_open_unchecked(struct arena *arena, const struct store_options *options,
                          struct store **out, struct error *err);

/* Whether --db, which may be NULL, or the environment names a database. */
bool store_is_named(const char *db);

/* Whether the options, with the environment, choose the private server. */
bool store_chooses_local(const struct store_options *options);

/* Where the store is, for handing to other programs. */
bool store_address(const struct store *store, const struct address **out, struct error *err);

#endif
