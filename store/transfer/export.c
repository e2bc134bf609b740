#include "store/transfer/export.h"

#include "base/row_csv.h"
#include "base/row_exact.h"
#include "base/row_json.h"
#include "store/connection.h"
#include "store/request.h"

/* Large enough to hide a round trip, and small enough for the shortest statement timeout. */
enum { PAGE_BYTES = 4 << 20 };

static void add_record(struct buf *out, const char *kind, const char *repo, const cJSON *data)
{
    struct json_writer json = { .out = out };

    json_open_object(&json, NULL);
    json_put_string(&json, "record", kind);
    json_put_string(&json, "repo", repo);
    json_put_item(&json, "data", data);
    json_close_object(&json);
    buf_add_char(out, '\n');
}

/* An item with a "context" holds the fields that the rows after it share. */
static bool add_rows(struct exporter *exporter, struct arena *scratch, const cJSON *items,
                     struct error *err)
{
    struct row shared = { 0 };
    struct row row;

    JSON_EACH (item, items) {
        const cJSON *context = json_object(item, "context");

        if (context ? !row_read_context(scratch, context, &shared, err)
                    : !row_read_in_context(scratch, &shared, item, &row, err))
            return error_wrap(err, "cannot export row %zu", exporter->written[RECORD_ROW] + 1);
        if (context)
            continue;
        (exporter->is_csv ? row_csv_add : row_json_add)(exporter->out, &row);
        exporter->written[RECORD_ROW]++;
    }
    return true;
}

static bool add_items(struct exporter *exporter, struct arena *scratch, const char *repo,
                      enum record_kind kind, const cJSON *items, struct error *err)
{
    if (kind == RECORD_ROW)
        return add_rows(exporter, scratch, items, err);
    JSON_EACH (item, items) {
        add_record(exporter->out, record_kinds[kind], repo, item);
        exporter->written[kind]++;
    }
    return true;
}

static bool read_page(struct store *store, struct arena *arena, const cJSON *bounds,
                      enum record_kind kind, const char *after, const cJSON **page,
                      struct error *err)
{
    struct json_writer *request = request_start(arena, json_string(bounds, "repo"));
    size_t part_bytes = store_part_bytes(store);

    json_put_string(request, "kind", record_kinds[kind]);
    json_put_item(request, "bounds", bounds);
    json_put_string(request, "after", after);
    json_put_integer(request, "bytes", part_bytes < PAGE_BYTES ? (int64_t)part_bytes : PAGE_BYTES);
    return request_send(store, arena, "export_page", request, "items", page, err);
}

static bool export_kind(struct store *store, struct arena *arena, struct exporter *exporter,
                        const cJSON *bounds, enum record_kind kind, struct error *err)
{
    const char *after = NULL;
    bool ok;

    do {
        struct arena scratch = { 0 };
        const cJSON *page = NULL;

        ok = read_page(store, &scratch, bounds, kind, after, &page, err) &&
             add_items(exporter, &scratch, json_string(bounds, "repo"), kind,
                       json_array(page, "items"), err) &&
             exporter->flush(exporter, err);
        after = arena_strdup(arena, json_string(page, "after"));
        arena_release(&scratch);
    } while (ok && after && !exporter->is_stopped);
    return ok;
}

static bool export_all(struct store *store, struct arena *arena, struct exporter *exporter,
                       const cJSON *repos, struct error *err)
{
    struct buf *out = exporter->out;

    if (exporter->is_csv)
        row_csv_add_header(out);
    else
        buf_printf(out, "{\"record\":\"" RECORD_FIRST "\",\"version\":%d}\n", EXPORT_VERSION);
    JSON_EACH (bounds, repos)
        for (enum record_kind kind = 0; kind < RECORD_KIND_COUNT && !exporter->is_stopped; kind++)
            if ((kind == RECORD_ROW || !exporter->is_csv) &&
                !export_kind(store, arena, exporter, bounds, kind, err))
                return false;
    if (exporter->written[RECORD_ROW] != exporter->row_count && !exporter->is_stopped) {
        error_record(err, ERROR_OUTAGE, "rows were pruned or replaced while they were exported");
        return error_hint(err, "export again, or over a Postgres connection, which has snapshots");
    }
    if (!exporter->is_csv)
        buf_add(out, "{\"record\":\"" RECORD_LAST "\"}\n");
    return exporter->flush(exporter, err);
}

bool store_export(struct store *store, struct arena *arena, struct exporter *exporter,
                  struct error *err)
{
    const cJSON *reply;

    if (!store_begin(store, TRANSACTION_SNAPSHOT, err) ||
        !request_send(store, arena, "export_bounds", request_start(arena, exporter->repo), "repos",
                      &reply, err))
        return false;
    JSON_EACH (bounds, json_array(reply, "repos"))
        exporter->row_count += (size_t)json_integer(bounds, "row_count", 0);
    return export_all(store, arena, exporter, json_array(reply, "repos"), err) &&
           store_end(store, err);
}
