/* The inside of a store, for the files of this layer. */
#ifndef STORE_CONNECTION_H
#define STORE_CONNECTION_H

#include "store/postgres.h"
#include "store/status.h"

struct store {
    struct transport *transport;
    struct postgres *postgres;  /* the same transport where it is libpq, else NULL */
    struct store_status status; /* as store_open found it */
};

/* As store_call, and on failure `sqlstate` says how the database refused, or is NULL. */
bool store_try_call(struct store *store, struct arena *arena, const char *function,
                    const char *arguments, const char *confirmation, const cJSON **reply,
                    const char **sqlstate, struct error *err);

/* About how much one call should carry. */
size_t store_part_bytes(const struct store *store);

/* An ERROR_USAGE unless the store has a direct connection. */
bool store_need_postgres(const struct store *store, struct error *err);

#endif
