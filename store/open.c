#include "store/open.h"

#include "store/connection.h"
#include "store/local.h"
#include "store/migrate.h"
#include "store/rest.h"
#include "store/rest_endpoint.h"

#define LOCAL "local"

static const char *named_database(const struct store_options *options)
{
    return options->db ? options->db : env_text("BENCHGATE_DB");
}

bool store_is_named(const char *db)
{
    return db ? *db : env_text("BENCHGATE_DB") || env_text("SUPABASE_URL");
}

bool store_chooses_local(const struct store_options *options)
{
    const char *db = named_database(options);

    return db ? text_equal(db, LOCAL) : !options->in_ci && !env_text("SUPABASE_URL");
}

static bool use_postgres(struct arena *arena, const char *url, struct store *store,
                         struct error *err)
{
    struct address address;

    if (!address_parse(arena, url, &address, err))
        return false;
    store->postgres = postgres_open(arena, &address);
    store->transport = postgres_transport(store->postgres);
    return true;
}

static bool use_local(struct arena *arena, struct store *store, struct error *err)
{
    struct local_server server;

    if (!local_locate(arena, &server, err) || !local_start(arena, &server, err) ||
        !use_postgres(arena, server.url, store, err))
        return false;
    store->transport->description = server.description;
    return true;
}

static bool choose_transport(struct arena *arena, const struct store_options *options,
                             struct store *store, struct error *err)
{
    const char *db = named_database(options);

    if (store_chooses_local(options))
        return use_local(arena, store, err);
    /* A value pasted into a CI service's secrets often brings a line break along. */
    db = db ? text_trim(arena, db) : NULL;
    if (db ? rest_is_url(db) : env_text("SUPABASE_URL") != NULL)
        return rest_open(arena, db, &store->transport, err);
    if (db)
        return use_postgres(arena, db, store, err);
    error_record(err, ERROR_CONFIG, "no database is named, and in CI none is assumed");
    return error_hint(err, "set BENCHGATE_DB or SUPABASE_URL, or ask with \"--db local\" for a "
                           "private one, which vanishes with the runner");
}

bool store_open_unchecked(struct arena *arena, const struct store_options *options,
                          struct store **out, struct error *err)
{
    *out = ARENA_NEW(arena, struct store);
    if (!choose_transport(arena, options, *out, err))
        return false;
    (*out)->transport->note = options->note;
    return true;
}

bool store_open(struct arena *arena, const struct store_options *options, struct store **out,
                struct error *err)
{
    enum migration_outcome outcome;

    if (!store_open_unchecked(arena, options, out, err))
        return false;

    struct store *store = *out;

    if (!store_read_status(store, arena, &store->status, err))
        return false;
    if (store->status.schema == SCHEMA_BEHIND && store_chooses_local(options) &&
        !(store_migrate(store, &outcome, err) &&
          store_read_status(store, arena, &store->status, err)))
        return false;
    return store_check_schema(store, &store->status, err);
}

bool store_address(const struct store *store, const struct address **out, struct error *err)
{
    if (!store_need_postgres(store, err))
        return false;
    *out = postgres_address(store->postgres);
    return true;
}
