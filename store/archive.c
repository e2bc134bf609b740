#include "store/archive.h"

#include "store/connection.h"
#include "store/request.h"

/* Large enough to hide a round trip, and small enough for the shortest statement timeout. */
enum { PAGE_BYTES = 4 << 20 };

const char *const record_kinds[] = { "series",     "commit",  "run",    "row",
                                     "acceptance", "verdict", "profile" };

bool store_has_transactions(const struct store *store)
{
    return store->postgres;
}

static bool control(struct store *store, struct arena *arena, const char *command,
                    struct error *err)
{
    struct sql_result unused;

    return !store->postgres || store_run_sql(store, arena, command, NULL, &unused, err);
}

bool store_begin(struct store *store, struct arena *arena, struct error *err)
{
    return control(store, arena, "BEGIN ISOLATION LEVEL READ COMMITTED", err);
}

bool store_end(struct store *store, struct arena *arena, struct error *err)
{
    return control(store, arena, "COMMIT", err);
}

bool store_export_begin(struct store *store, struct arena *arena, const char *repo,
                        const cJSON **bounds, struct error *err)
{
    const cJSON *reply;

    if (!control(store, arena, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", err) ||
        !request_send(store, arena, "export_bounds", request_start(arena, repo), &reply, err))
        return false;
    *bounds = json_array(reply, "repos");
    return true;
}

bool store_export_page(struct store *store, struct arena *arena, const cJSON *bounds,
                       enum record_kind kind, struct page *page, struct error *err)
{
    struct json_writer *request = request_start(arena, json_string(bounds, "repo"));
    size_t part_bytes = store_part_bytes(store);
    const cJSON *reply;

    json_put_string(request, "kind", record_kinds[kind]);
    json_put_item(request, "bounds", bounds);
    json_put_string(request, "after", page->after);
    json_put_integer(request, "bytes", part_bytes < PAGE_BYTES ? (int64_t)part_bytes : PAGE_BYTES);
    if (!request_send(store, arena, "export_page", request, &reply, err))
        return false;
    *page = (struct page){ json_array(reply, "items"), json_string(reply, "after") };
    return page->items ||
           error_set(err, ERROR_SERVICE, "%s sent no page of records", store_description(store));
}

bool store_import_records(struct store *store, struct arena *arena, const char *repo,
                          enum record_kind kind, const char *items, size_t *added,
                          struct error *err)
{
    struct json_writer *request = request_start(arena, repo);
    const cJSON *reply;

    json_put_string(request, "kind", record_kinds[kind]);
    json_put_encoded(request, "items", items);
    if (!request_send(store, arena, "import_records", request, &reply, err))
        return false;
    *added = (size_t)json_integer(reply, "added", 0);
    return true;
}

bool store_hosts_of_runs(struct store *store, struct arena *arena, const char *repo,
                         const struct strings *run_ids, const cJSON **hosts, struct error *err)
{
    struct json_writer *request = request_start(arena, repo);
    const cJSON *reply;

    json_put_strings(request, "run_ids", run_ids);
    if (!request_send(store, arena, "hosts_of_runs", request, &reply, err))
        return false;
    *hosts = json_object(reply, "hosts");
    return true;
}
