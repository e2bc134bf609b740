#include "store/admin.h"

#include <string.h>

#include "base/embedded.h"
#include "base/number.h"
#include "store/connection.h"

#define MIGRATIONS "schema/"

/*
 * The lock's key is arbitrary. After waiting for it each statement must see what the winner did,
 * hence the isolation level. Objects are made as the schema's owner, whoever migrates.
 */
static const char opening[] =
    "BEGIN ISOLATION LEVEL READ COMMITTED;\n"
    "SET LOCAL search_path = pg_catalog, pg_temp;\n"
    "DO $$\n"
    "DECLARE\n"
    "    schema_owner name;\n"
    "BEGIN\n"
    "    IF current_setting('server_version_num')::int < 140000 THEN\n"
    "        RAISE 'benchgate needs PostgreSQL 14 or later';\n"
    "    END IF;\n"
    "    PERFORM pg_advisory_xact_lock(7090194432187523444);\n"
    "    IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'benchgate') THEN\n"
    "        CREATE SCHEMA benchgate;\n"
    "    END IF;\n"
    "    SELECT tableowner INTO schema_owner FROM pg_tables\n"
    "    WHERE schemaname = 'benchgate' AND tablename = 'migrations';\n"
    "    IF NOT FOUND THEN\n"
    "        CREATE TABLE benchgate.migrations (\n"
    "            name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now());\n"
    "        COMMENT ON TABLE benchgate.migrations IS 'A migration that has been applied.';\n"
    "    ELSIF pg_has_role(schema_owner, 'MEMBER') THEN\n"
    "        PERFORM set_config('role', schema_owner, true);\n"
    "    ELSE\n"
    "        RAISE insufficient_privilege USING MESSAGE = 'only the schema''s owner can migrate',\n"
    "            HINT = format('connect as \"%s\"', schema_owner);\n"
    "    END IF;\n"
    "END $$;\n";

/* Two transactions can begin at the same instant, so now() would not tell whose rows they are. */
static const char closing[] = "SELECT benchgate.refresh_access();\n"
                              "SELECT count(*) AS applied FROM benchgate.migrations\n"
                              "WHERE xmin = pg_current_xact_id()::xid;\n";

struct strings migration_names(struct arena *arena)
{
    struct strings names = { 0 };
    size_t count;
    const struct embedded_file *files = embedded_list(MIGRATIONS, &count);

    for (size_t i = 0; i < count; i++) {
        const char *file = text_after(files[i].path, MIGRATIONS);

        strings_add(arena, &names, arena_strndup(arena, file, strcspn(file, ".")));
    }
    return names;
}

/* All but the COMMIT, so that the count is the last result. */
static void add_migrations(struct buf *out)
{
    struct arena scratch = { 0 };
    struct strings names = migration_names(&scratch);
    size_t count;
    const struct embedded_file *files = embedded_list(MIGRATIONS, &count);

    buf_add(out, opening);
    buf_printf(
        out,
        "DO $$ BEGIN\n"
        "IF EXISTS (SELECT FROM benchgate.migrations WHERE name <> ALL ('{%s}')) THEN\n"
        "    RAISE 'its schema is newer than this program' USING HINT = 'upgrade benchgate';\n"
        "END IF; END $$;\n",
        strings_join(&scratch, &names, ","));
    for (size_t i = 0; i < names.count; i++)
        buf_printf(out,
                   "\nDO $step$ BEGIN\n"
                   "INSERT INTO benchgate.migrations VALUES ('%s') ON CONFLICT DO NOTHING;\n"
                   "IF FOUND THEN EXECUTE $migration$\n%s$migration$; END IF; END $step$;\n",
                   names.items[i], files[i].text);
    buf_add(out, closing);
    arena_release(&scratch);
}

void migration_script(struct buf *out)
{
    add_migrations(out);
    buf_add(out, "COMMIT;\n");
}

static size_t count_in(const struct sql_result *result)
{
    int64_t count;

    return result->row_count && integer_parse(result->cells[0], &count) ? (size_t)count : 0;
}

bool store_migrate(struct store *store, size_t *applied, struct error *err)
{
    struct arena scratch = { 0 };
    struct buf script = { 0 };
    struct sql_result counted = { 0 };
    struct sql_result committed;

    add_migrations(&script);

    bool ok = store_run_sql(store, &scratch, buf_finish(&script, &scratch), NULL, &counted, err) &&
              store_run_sql(store, &scratch, "COMMIT", NULL, &committed, err);

    *applied = count_in(&counted);
    arena_release(&scratch);
    return ok || error_wrap(err, "could not migrate");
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
                         "SELECT role, level, repo FROM benchgate.grants ORDER BY 1, 3, 2", NULL,
                         out, err);
}

bool store_address(const struct store *store, const struct address **out, struct error *err)
{
    if (!store_need_postgres(store, err))
        return false;
    *out = postgres_address(store->postgres);
    return true;
}
