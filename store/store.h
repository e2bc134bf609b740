/* The connection to the database, over libpq or REST. Every operation is one SQL function. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "base/json.h"

struct store;

struct store_options {
    const char *db; /* --db: a URL, "local" or NULL */
    bool in_ci;     /* the private server must then be asked for */
};

/* Chooses the database and connects. It is closed when the arena is released. */
bool store_open(struct arena *arena, const struct store_options *options, struct store **out,
                struct error *err);

/* Which database this is, for people. Never holds a secret. */
const char *store_description(const struct store *store);

/* Calls benchgate.FUNCTION with one JSON object, retrying faults that may pass. */
bool store_call(struct store *store, struct arena *arena, const char *function,
                const char *arguments, const cJSON **reply, struct error *err);

#endif
