#include "store/request.h"

struct json_writer *request_start(struct arena *arena, const char *repo)
{
    struct json_writer *request = ARENA_NEW(arena, struct json_writer);

    request->out = ARENA_NEW(arena, struct buf);
    json_open_object(request, NULL);
    json_put_string(request, "repo", repo);
    return request;
}

bool request_send(struct store *store, struct arena *arena, const char *function,
                  struct json_writer *request, const char *confirmation, const cJSON **reply,
                  struct error *err)
{
    json_close_object(request);

    bool ok = store_call(store, arena, function, buf_text(request->out), confirmation, reply, err);

    buf_release(request->out);
    return ok;
}

void request_put_count(struct json_writer *request, const char *key, int64_t count)
{
    if (count)
        json_put_integer(request, key, count);
}

struct strings reply_strings(struct arena *arena, const cJSON *object, const char *key)
{
    struct strings list = { 0 };

    JSON_EACH (item, json_array(object, key))
        if (cJSON_IsString(item))
            strings_add(arena, &list, item->valuestring);
    return list;
}
