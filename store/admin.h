/* What the database's owner does: grants. All need a direct connection. */
#ifndef STORE_ADMIN_H
#define STORE_ADMIN_H

#include "store/address.h"
#include "store/store.h"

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
