#include "store/selection.h"

#include "base/number.h"
#include "base/timestamp.h"

/* The server's own settings may round numbers, or write times in another way. */
#define BEGIN_READING                                                                              \
    "BEGIN READ ONLY; SET LOCAL extra_float_digits = 3; SET LOCAL TimeZone = 'UTC'; "              \
    "SET LOCAL DateStyle = 'ISO, YMD'; SET LOCAL jit = off"

static enum column_kind kind_of_type(unsigned oid)
{
    static const struct {
        unsigned oid;
        enum column_kind kind;
    } types[] = {
        { 16, COLUMN_BOOLEAN }, { 20, COLUMN_EXACT },  { 23, COLUMN_EXACT }, { 1700, COLUMN_EXACT },
        { 701, COLUMN_REAL },   { 1184, COLUMN_TIME }, { 114, COLUMN_JSON }, { 3802, COLUMN_JSON },
    };

    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].oid == oid)
            return types[i].kind;
    return COLUMN_TEXT;
}

static const char *respell(struct arena *arena, enum column_kind kind, const char *cell)
{
    double number;
    int64_t instant;

    switch (kind) {
    case COLUMN_EXACT:
    case COLUMN_REAL:
        return number_parse(cell, &number) ? cell : NULL;
    case COLUMN_BOOLEAN:
        return text_equal(cell, "t") ? "true" : "false";
    case COLUMN_TIME:
        return timestamp_parse(cell, &instant) ? timestamp_text(arena, instant) : NULL;
    default:
        return cell;
    }
}

bool store_select(struct store *store, struct arena *arena, const char *repo, const char *statement,
                  const struct strings *values, struct selection *out, struct error *err)
{
    struct strings repo_only = { &repo, 1 };
    struct sql_result result;
    struct sql_result unused;

    if (!store_run_sql(store, arena, "SELECT benchgate.authorize($1, 'reader')", &repo_only,
                       &unused, err) ||
        !store_run_sql(store, arena, BEGIN_READING, NULL, &unused, err) ||
        !store_run_sql(store, arena, statement, values, &result, err) ||
        !store_run_sql(store, arena, "COMMIT", NULL, &unused, err))
        return false;
    *out = (struct selection){ ARENA_ARRAY(arena, struct column, result.columns.count),
                               result.columns.count, result.row_count, result.cells };
    for (size_t i = 0; i < out->column_count; i++)
        out->columns[i] = (struct column){ result.columns.items[i], kind_of_type(result.types[i]) };
    for (size_t i = 0; i < out->row_count * out->column_count; i++)
        if (out->cells[i])
            out->cells[i] = respell(arena, out->columns[i % out->column_count].kind, out->cells[i]);
    return true;
}
