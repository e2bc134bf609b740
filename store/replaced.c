#include "store/replaced.h"

#include "base/row_exact.h"
#include "base/row_fields.h"
#include "store/request.h"

static bool add_row(struct arena *arena, const char *repo, const cJSON *item, struct rows *rows,
                    struct error *err)
{
    struct row context = { 0 };
    struct row row;

    if (!row_read_context(arena, json_object(item, "context"), &context, err) ||
        !row_read_in_context(arena, &context, json_object(item, "content"), &row, err))
        return error_wrap(err, "cannot read a replaced row");

    /* It may have been imported under another name since. */
    struct provenance run = *row.run;

    run.repo = repo;
    row.run = provenance_keep(arena, &run, rows->count ? rows->items[rows->count - 1].run : NULL);
    rows_add(arena, rows, &row);
    return true;
}

static struct profile_upload profile_in(struct arena *arena, const struct restoring *restoring,
                                        const cJSON *item)
{
    struct provenance run = { .repo = restoring->repo,
                              .run_id = restoring->run_id,
                              .run_attempt = (int)json_integer(item, "run_attempt", 1) };
    struct row row = { .run = arena_copy(arena, &run, 1, sizeof run),
                       .source = json_string(item, "source"),
                       .name = json_string(item, "name"),
                       .runtime = json_string(item, "runtime") };
    struct buf content = { 0 };

    json_put_item(&(struct json_writer){ .out = &content }, NULL, json_object(item, "content"));
    return (struct profile_upload){ arena_copy(arena, &row, 1, sizeof row),
                                    json_string(item, "kind"), buf_finish(&content, arena) };
}

bool store_restore(struct store *store, struct arena *arena, const struct restoring *restoring,
                   struct upload_outcome *outcome, struct error *err)
{
    struct json_writer *request = request_start(arena, restoring->repo);
    struct upload upload = { .repo = restoring->repo, .replace = true };
    const cJSON *reply;

    json_put_string(request, "run_id", restoring->run_id);
    request_put_count(request, "run_attempt", restoring->run_attempt);
    request_put_count(request, "replacement", restoring->replacement);
    if (!request_send(store, arena, "read_replaced", request, "items", &reply, err))
        return false;
    JSON_EACH (item, json_array(reply, "items")) {
        if (json_string(item, "kind"))
            *ARENA_PUSH(arena, upload.profiles.items, upload.profiles.count) =
                profile_in(arena, restoring, item);
        else if (!add_row(arena, restoring->repo, item, &upload.rows, err))
            return false;
    }
    return store_upload(store, arena, &upload, outcome, err);
}
