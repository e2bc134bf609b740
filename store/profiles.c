#include "store/profiles.h"

#include "store/request.h"

static void put_benchmark(struct json_writer *json, const struct row *row)
{
    json_put_string(json, "source", row->source);
    json_put_string(json, "name", row->name);
    json_put_string(json, "runtime", row->runtime);
}

static void put_run(struct json_writer *json, const struct row *row)
{
    json_put_string(json, "run_id", row->run->run_id);
    json_put_integer(json, "run_attempt", row->run->run_attempt);
}

void profile_upload_put(struct json_writer *json, const struct profile_upload *profile)
{
    json_open_object(json, NULL);
    put_run(json, profile->row);
    put_benchmark(json, profile->row);
    json_put_string(json, "kind", profile->kind);
    json_put_encoded(json, "content", profile->content);
    json_close_object(json);
}

static struct json_writer *request_for(struct arena *arena, const char *repo,
                                       const struct profile_request *requests, size_t count)
{
    struct json_writer *json = request_start(arena, repo);

    json_open_array(json, "wanted");
    for (size_t i = 0; i < count; i++) {
        json_open_object(json, NULL);
        put_benchmark(json, requests[i].rows[requests[i].count - 1]);
        json_open_array(json, "runs");
        for (size_t j = 0; j < requests[i].count; j++) {
            json_open_object(json, NULL);
            put_run(json, requests[i].rows[j]);
            json_close_object(json);
        }
        json_close_array(json);
        json_close_object(json);
    }
    json_close_array(json);
    return json;
}

bool store_read_profiles(struct store *store, struct arena *arena, const char *repo,
                         const struct profile_request *requests, size_t count,
                         struct found_profiles *out, struct error *err)
{
    const cJSON *reply;

    *out = (struct found_profiles){ 0 };
    if (count == 0)
        return true;
    if (!request_send(store, arena, "read_profiles", request_for(arena, repo, requests, count),
                      "profiles", &reply, err))
        return false;
    JSON_EACH (item, json_array(reply, "profiles")) {
        size_t request = (size_t)json_integer(item, "wanted", -1);
        size_t run = (size_t)json_integer(item, "run", -1);

        if (request >= count || run >= requests[request].count)
            return error_set(err, ERROR_SERVICE,
                             "the database sent a profile that was not asked for");
        *ARENA_PUSH(arena, out->items, out->count) =
            (struct found_profile){ request, requests[request].rows[run],
                                    json_object(item, "content") };
    }
    return true;
}
