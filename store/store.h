/* The connection to the database, over libpq or REST. Every operation is one SQL function. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "base/json.h"
#include "store/sql_result.h"

struct store;

/* Which database this is, for people. Never holds a secret. */
const char *store_description(const struct store *store);

/*
 * Calls benchgate.FUNCTION with one JSON object, retrying faults that may pass. `confirmation` is a
 * member that all its replies have. A reply without it, as a proxy may give, is an ERROR_SERVICE.
 */
bool store_call(struct store *store, struct arena *arena, const char *function,
                const char *arguments, const char *confirmation, const cJSON **reply,
                struct error *err);

/*
 * Runs SQL, which needs libpq: over REST it is an ERROR_USAGE. With `parameters` ($1... as text,
 * NULL for null) it is one statement; with NULL it may be several, and the last gives the result.
 * Outside a transaction, faults that may pass are retried, so the SQL must be safe to repeat.
 */
bool store_run_sql(struct store *store, struct arena *arena, const char *sql,
                   const struct strings *parameters, struct sql_result *result, struct error *err);

/* Whether the calls between store_begin and store_end are one transaction: not over REST. */
bool store_has_transactions(const struct store *store);

enum transaction { TRANSACTION_WRITE, TRANSACTION_SNAPSHOT /* read-only */ };

bool store_begin(struct store *store, enum transaction kind, struct error *err);
bool store_end(struct store *store, struct error *err);

#endif
