/* Bringing a database up to this program's schema: the migrations, then schema/functions/. */
#ifndef STORE_MIGRATE_H
#define STORE_MIGRATE_H

#include "base/buf.h"
#include "store/store.h"

/* The migrations that this program holds, in order: "001_access"... */
struct strings migration_names(struct arena *arena);

/* Identifies this program's functions, views and policies. */
const char *functions_checksum(struct arena *arena);

/* SQL that brings any database up to date in one transaction, and can be run again. */
void migration_script(struct buf *out);

enum migration_outcome { MIGRATED_NOTHING, MIGRATED_FUNCTIONS, MIGRATED_TABLES };

/* Runs that script, over libpq. Several at once take turns. A newer database is refused. */
bool store_migrate(struct store *store, enum migration_outcome *outcome, struct error *err);

struct distribution {
    const char *worker_count;
    bool has_coordinator; /* among the cluster's nodes; else it must ask a worker for each name */
};

/* Migrates, and in the same transaction spreads the data over a Citus cluster's workers. */
bool store_distribute(struct store *store, struct arena *arena, struct distribution *out,
                      struct error *err);

#endif
