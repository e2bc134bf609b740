/*
 * The libpq transport. It keeps no state in the session (no settings, prepared statements or
 * session locks), so it is safe behind a transaction pooler.
 */
#ifndef STORE_POSTGRES_H
#define STORE_POSTGRES_H

#include "store/address.h"
#include "store/sql_result.h"
#include "store/transport.h"

struct postgres;

/* Connects on first use, and again after a lost connection. Closed with the arena. */
struct postgres *postgres_open(struct arena *arena, const struct address *address);

struct transport *postgres_transport(struct postgres *postgres);
const struct address *postgres_address(const struct postgres *postgres);
bool postgres_in_transaction(const struct postgres *postgres);

/* One try at what store_run_sql describes. A transaction in which it fails is rolled back. */
bool postgres_run(struct postgres *postgres, struct arena *arena, const char *sql,
                  const struct strings *parameters, struct sql_result *result, struct fault *fault,
                  struct error *err);

#endif
