/* What the database's owner does: migrations and grants. All need a direct connection. */
#ifndef STORE_ADMIN_H
#define STORE_ADMIN_H

#include "base/buf.h"
#include "store/address.h"
#include "store/store.h"

/* The migrations that this program holds, in order: "001_access"... */
struct strings migration_names(struct arena *arena);

/* SQL that brings any database up to date in one transaction, and can be run again. */
void migration_script(struct buf *out);

/* Runs that script. Of several at once one does the work. A newer database is refused. */
bool store_migrate(struct store *store, size_t *applied, struct error *err);

struct grant {
    const char *role;
    const char *level; /* "reader", "writer" or "owner" */
    const char *repo;  /* "*" for all */
};

bool store_grant(struct store *store, const struct grant *grant, struct error *err);

/* A NULL level or repository matches every one. No match is an ERROR_INPUT. */
bool store_revoke_grant(struct store *store, const struct grant *grant, struct error *err);

/* Every grant, in the columns role, level and repo. */
bool store_list_grants(struct store *store, struct arena *arena, struct sql_result *out,
                       struct error *err);

/* Where the store is, for handing to other programs. */
bool store_address(const struct store *store, const struct address **out, struct error *err);

#endif
