/* The connection to the database, over libpq or REST. Every operation is one SQL function. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "base/json.h"
#include "base/text.h"

struct store;

struct store_options {
    const char *db; /* --db: a URL, "local" or NULL */
    bool in_ci;     /* the private server must then be asked for */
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

/* Whether the options, with the environment, choose the private server. */
bool store_chooses_local(const struct store_options *options);

/* Which database this is, for people. Never holds a secret. */
const char *store_description(const struct store *store);

/* Calls benchgate.FUNCTION with one JSON object, retrying faults that may pass. */
bool store_call(struct store *store, struct arena *arena, const char *function,
                const char *arguments, const cJSON **reply, struct error *err);

/* What a statement gave, as text. */
struct sql_result {
    struct strings columns;
    const unsigned *types; /* each column's type OID */
    size_t row_count;
    const char **cells; /* row after row; NULL for null */
};

/*
 * Runs SQL, which needs libpq: over REST it is an ERROR_USAGE. With `parameters` ($1... as text,
 * NULL for null) it is one statement; with NULL it may be several, and the last gives the result.
 * Outside a transaction, faults that may pass are retried, so the SQL must be safe to repeat.
 */
bool store_run_sql(struct store *store, struct arena *arena, const char *sql,
                   const struct strings *parameters, struct sql_result *result, struct error *err);

#endif
