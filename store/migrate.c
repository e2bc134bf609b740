#include "store/migrate.h"

#include <string.h>

#include "base/embedded.h"
#include "base/sha256.h"
#include "base/version.h"

#define FOLDER "schema/"
#define MIGRATIONS FOLDER "0"
#define FUNCTIONS FOLDER "functions/"

/* Two transactions can begin at the same instant, so now() would not tell whose rows they are. */
static const char outcome_query[] =
    "SELECT EXISTS (SELECT FROM benchgate.migrations WHERE xmin = own),\n"
    "       EXISTS (SELECT FROM benchgate.definition_versions WHERE xmin = own)\n"
    "FROM CAST(pg_current_xact_id() AS xid) own;\n";

struct strings migration_names(struct arena *arena)
{
    struct strings names = { 0 };
    size_t count;
    const struct embedded_file *files = embedded_list(MIGRATIONS, &count);

    for (size_t i = 0; i < count; i++) {
        const char *file = text_after(files[i].path, FOLDER);

        strings_add(arena, &names, arena_strndup(arena, file, strcspn(file, ".")));
    }
    return names;
}

/* As the items of an SQL array. */
static void add_function_files(struct buf *out)
{
    size_t count;
    const struct embedded_file *files = embedded_list(FUNCTIONS, &count);

    for (size_t i = 0; i < count; i++) {
        buf_add(out, i ? ", $file$\n" : "$file$\n");
        buf_add(out, files[i].text);
        buf_add(out, "$file$");
    }
}

const char *functions_checksum(struct arena *arena)
{
    struct buf files = { 0 };

    add_function_files(&files);

    const char *checksum = sha256_text(arena, files.data, files.length);

    buf_release(&files);
    return checksum;
}

static void add_migrations(struct buf *out, struct arena *scratch)
{
    struct strings names = migration_names(scratch);
    size_t count;
    const struct embedded_file *files = embedded_list(MIGRATIONS, &count);

    buf_printf(
        out,
        "DO $$ BEGIN\n"
        "IF EXISTS (SELECT FROM benchgate.migrations WHERE name <> ALL ('{%s}')) THEN\n"
        "    RAISE 'its schema is newer than this program' USING HINT = 'upgrade benchgate';\n"
        "END IF; END $$;\n",
        strings_join(scratch, &names, ","));
    for (size_t i = 0; i < names.count; i++)
        buf_printf(out,
                   "\nDO $step$ BEGIN\n"
                   "INSERT INTO benchgate.migrations VALUES ('%s') ON CONFLICT DO NOTHING;\n"
                   "IF FOUND THEN EXECUTE $migration$\n%s$migration$; END IF; END $step$;\n",
                   names.items[i], files[i].text);
}

static void add_functions(struct buf *out, struct arena *scratch)
{
    buf_printf(out,
               "\nDO $step$ DECLARE\n"
               "new_checksum text := '%s';\n"
               "new_version text := '" BENCHGATE_VERSION "';\n"
               "files text[] := ARRAY[",
               functions_checksum(scratch));
    add_function_files(out);
    buf_printf(out, "];\nBEGIN\n%sEND $step$;\n", embedded_text(FOLDER "migrate/definitions.sql"));
}

static void add_steps(struct buf *out)
{
    struct arena scratch = { 0 };

    buf_add(out, embedded_text(FOLDER "migrate/begin.sql"));
    add_migrations(out, &scratch);
    add_functions(out, &scratch);
    arena_release(&scratch);
}

void migration_script(struct buf *out)
{
    add_steps(out);
    buf_add(out, "COMMIT;\n");
}

/* Runs the steps and then `last`, whose result it gives, and commits. */
static bool run_steps(struct store *store, struct arena *arena, const char *last,
                      struct sql_result *result, struct error *err)
{
    struct buf script = { 0 };

    add_steps(&script);
    buf_add(&script, last);
    return store_run_sql(store, arena, buf_finish(&script, arena), NULL, result, err) &&
           store_end(store, err);
}

bool store_migrate(struct store *store, enum migration_outcome *outcome, struct error *err)
{
    struct arena scratch = { 0 };
    struct sql_result done;
    bool ok = run_steps(store, &scratch, outcome_query, &done, err);

    if (ok)
        *outcome = text_equal(done.cells[0], "t")   ? MIGRATED_TABLES
                   : text_equal(done.cells[1], "t") ? MIGRATED_FUNCTIONS
                                                    : MIGRATED_NOTHING;
    arena_release(&scratch);
    return ok || error_wrap(err, "could not migrate");
}

bool store_distribute(struct store *store, struct arena *arena, struct distribution *out,
                      struct error *err)
{
    static const char last[] =
        "SELECT benchgate.distribute();\n"
        "SELECT count(DISTINCT groupid) FILTER (WHERE groupid <> 0), bool_or(groupid = 0)\n"
        "FROM pg_dist_node WHERE isactive;\n";
    struct sql_result nodes;

    if (!run_steps(store, arena, last, &nodes, err))
        return error_wrap(err, "could not distribute the database");
    *out = (struct distribution){ nodes.cells[0], text_equal(nodes.cells[1], "t") };
    return true;
}
