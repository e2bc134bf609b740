/* What a database is, and what the connected role may do in it. */
#ifndef STORE_STATUS_H
#define STORE_STATUS_H

#include "store/store.h"

/* Whoever has a Supabase project's publishable key. */
#define ANONYMOUS_ROLE "anon"

enum schema_state {
    SCHEMA_CURRENT,
    SCHEMA_BEHIND, /* it lacks some of this program's migrations, or has older functions */
    SCHEMA_AHEAD   /* it has one that this program does not know, or newer functions */
};

struct store_status {
    enum schema_state schema;
    size_t schema_version;  /* how many migrations it has; with none, all below is unknown */
    size_t program_version; /* how many this program has */
    const char *server_version;
    const char *role;
    bool read_only; /* a standby, or set to be */
    /* The repositories in which the role may read, upload, and do everything; "*" is all. */
    struct strings reads;
    struct strings writes;
    struct strings owns;
    struct strings retired;   /* earlier functions and views that others still depend on */
    const char *view_warning; /* why perf_results is not benchgate's view; NULL when it is */
    bool has_legacy_table;    /* that reason is a table of this name */
};

/* One round trip. A database without the schema is no error here; a role without rights is. */
bool store_read_status(struct store *store, struct arena *arena, struct store_status *out,
                       struct error *err);

/* An ERROR_SERVICE, with what to do about it, unless the schema is current. */
bool store_check_schema(const struct store *store, const struct store_status *status,
                        struct error *err);

/* Whether one of a status's lists of repositories covers `repo`. */
bool status_covers(const struct strings *repos, const char *repo);

#endif
