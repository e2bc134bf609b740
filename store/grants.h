/* Who may do what. Changing and listing grants needs a direct connection. */
#ifndef STORE_GRANTS_H
#define STORE_GRANTS_H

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

/* What roles can do by Postgres's own rules, such as BYPASSRLS, whatever they are granted. */
struct powers {
    struct strings own;      /* of the connected role */
    struct strings warnings; /* of granted roles whose powers exceed their grants */
};

/* This works over REST too. */
bool store_read_powers(struct store *store, struct arena *arena, struct powers *out,
                       struct error *err);

#endif
