#include "store/grants.h"

#include "base/number.h"
#include "store/request.h"

static size_t count_in(const struct sql_result *result)
{
    int64_t count;

    return result->row_count && integer_parse(result->cells[0], &count) ? (size_t)count : 0;
}

static bool change_grants(struct store *store, const char *sql, const struct grant *grant,
                          size_t *count, struct error *err)
{
    struct arena scratch = { 0 };
    const char *values[] = { grant->role, grant->level, grant->repo };
    struct strings parameters = { values, COUNT_OF(values) };
    struct sql_result result = { 0 };
    bool ok = store_run_sql(store, &scratch, sql, &parameters, &result, err);

    *count = count_in(&result);
    arena_release(&scratch);
    return ok;
}

bool store_grant(struct store *store, const struct grant *grant, struct error *err)
{
    size_t count;

    return change_grants(store, "SELECT benchgate.grant_access($1, $2, $3)", grant, &count, err);
}

bool store_revoke_grant(struct store *store, const struct grant *grant, struct error *err)
{
    size_t count;

    if (!change_grants(store, "SELECT benchgate.revoke_access($1, $2, $3)", grant, &count, err))
        return false;
    if (count > 0)
        return true;
    error_record(err, ERROR_INPUT, "role \"%s\" has no such grant", grant->role);
    return error_hint(err, "\"benchgate db grants\" lists them");
}

bool store_list_grants(struct store *store, struct arena *arena, struct sql_result *out,
                       struct error *err)
{
    return store_run_sql(store, arena,
                         "SELECT role, level, repo FROM benchgate.held_grants() ORDER BY 1, 3, 2",
                         NULL, out, err);
}

bool store_read_powers(struct store *store, struct arena *arena, struct powers *out,
                       struct error *err)
{
    const cJSON *reply;

    if (!store_call(store, arena, "status", "{\"powers\":true}", "role", &reply, err))
        return false;
    *out = (struct powers){ reply_strings(arena, reply, "powers"),
                            reply_strings(arena, reply, "overpowered") };
    return true;
}
