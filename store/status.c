#include "store/status.h"

#include "base/version.h"
#include "store/connection.h"
#include "store/migrate.h"
#include "store/request.h"

static enum schema_state state_of(const struct strings *applied, const struct strings *known,
                                  const char *functions)
{
    for (size_t i = 0; i < applied->count; i++)
        if (!strings_contain(known, applied->items[i]))
            return SCHEMA_AHEAD;
    if (text_equal(functions, "newer"))
        return SCHEMA_AHEAD;
    return applied->count == known->count && text_equal(functions, "same") ? SCHEMA_CURRENT
                                                                           : SCHEMA_BEHIND;
}

static const char *view_warning(const char *public_view)
{
    if (text_equal(public_view, "taken"))
        return "the existing public.perf_results is kept untouched and no longer grows: new "
               "results are in benchgate.perf_results, and \"benchgate import\" copies the old";
    if (text_equal(public_view, "missing"))
        return "there is no public.perf_results, so query benchgate.perf_results, or let the "
               "database's owner create objects in schema public and migrate again";
    return NULL;
}

bool store_read_status(struct store *store, struct arena *arena, struct store_status *out,
                       struct error *err)
{
    const cJSON *reply = NULL;
    const char *sqlstate;
    const char *program =
        arena_printf(arena, "{\"checksum\":\"%s\",\"version\":\"" BENCHGATE_VERSION "\"}",
                     functions_checksum(arena));

    if (!store_try_call(store, arena, "status", program, "migrations", &reply, &sqlstate, err)) {
        bool lacks_schema = text_equal(sqlstate, "3F000") || text_equal(sqlstate, "42883");

        if (!lacks_schema)
            return false;
        error_clear(err);
    }

    struct strings known = migration_names(arena);
    struct strings applied = reply_strings(arena, reply, "migrations");
    const char *public_view = json_string(reply, "public_view");

    *out = (struct store_status){
        .schema = state_of(&applied, &known, json_string(reply, "functions")),
        .schema_version = applied.count,
        .program_version = known.count,
        .server_version = json_string(reply, "server_version"),
        .role = json_string(reply, "role"),
        .read_only = json_is_true(reply, "read_only"),
        .reads = reply_strings(arena, reply, "reads"),
        .writes = reply_strings(arena, reply, "writes"),
        .owns = reply_strings(arena, reply, "owns"),
        .retired = reply_strings(arena, reply, "retired"),
        .view_warning = view_warning(public_view),
        .has_legacy_table = text_equal(public_view, "taken"),
    };
    return true;
}

bool store_check_schema(const struct store *store, const struct store_status *status,
                        struct error *err)
{
    bool is_ahead = status->schema == SCHEMA_AHEAD;

    if (status->schema == SCHEMA_CURRENT)
        return true;
    if (status->schema_version == 0)
        error_record(err, ERROR_SERVICE, "%s has no benchgate schema", store_description(store));
    else if (status->schema_version == status->program_version)
        error_record(err, ERROR_SERVICE,
                     "%s is %s than this program: it has other functions and views, at the same "
                     "schema version",
                     store_description(store), is_ahead ? "newer" : "older");
    else
        error_record(err, ERROR_SERVICE,
                     "%s is %s than this program: it has schema version %zu, and this program %zu",
                     store_description(store), is_ahead ? "newer" : "older", status->schema_version,
                     status->program_version);
    return error_hint(err, "%s",
                      is_ahead ? "upgrade benchgate"
                               : "run \"benchgate db migrate\" as the database's owner");
}

bool status_covers(const struct strings *repos, const char *repo)
{
    for (size_t i = 0; i < repos->count; i++)
        if (text_equal(repos->items[i], "*") || text_equal_fold(repos->items[i], repo))
            return true;
    return false;
}
