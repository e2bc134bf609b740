#include "store/profiles.h"

#include "base/json_writer.h"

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

static const char *encode_uploads(struct arena *arena, const struct profile_uploads *profiles)
{
    struct buf arguments = { 0 };
    struct json_writer json = { .out = &arguments };

    json_open_object(&json, NULL);
    json_put_string(&json, "repo", profiles->items->row->run->repo);
    json_open_array(&json, "profiles");
    for (size_t i = 0; i < profiles->count; i++) {
        const struct profile_upload *profile = &profiles->items[i];

        json_open_object(&json, NULL);
        put_run(&json, profile->row);
        put_benchmark(&json, profile->row);
        json_put_string(&json, "kind", profile->kind);
        json_put_encoded(&json, "content", profile->content);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_close_object(&json);
    return buf_finish(&arguments, arena);
}

bool store_check_profiles(struct store *store, struct arena *arena,
                          const struct profile_uploads *profiles, struct error *err)
{
    const cJSON *reply;

    return profiles->count == 0 ||
           store_call(store, arena, "check_profiles", encode_uploads(arena, profiles), &reply, err);
}

bool store_put_profiles(struct store *store, struct arena *arena,
                        const struct profile_uploads *profiles, size_t *written, struct error *err)
{
    const cJSON *reply = NULL;
    bool ok = profiles->count == 0 || store_call(store, arena, "put_profiles",
                                                 encode_uploads(arena, profiles), &reply, err);

    *written = ok ? (size_t)json_integer(reply, "written", 0) : 0;
    return ok;
}

static const char *encode_requests(struct arena *arena, const char *repo,
                                   const struct profile_request *requests, size_t count)
{
    struct buf arguments = { 0 };
    struct json_writer json = { .out = &arguments };

    json_open_object(&json, NULL);
    json_put_string(&json, "repo", repo);
    json_open_array(&json, "wanted");
    for (size_t i = 0; i < count; i++) {
        json_open_object(&json, NULL);
        put_benchmark(&json, requests[i].rows[requests[i].count - 1]);
        json_open_array(&json, "runs");
        for (size_t j = 0; j < requests[i].count; j++) {
            json_open_object(&json, NULL);
            put_run(&json, requests[i].rows[j]);
            json_close_object(&json);
        }
        json_close_array(&json);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_close_object(&json);
    return buf_finish(&arguments, arena);
}

bool store_read_profiles(struct store *store, struct arena *arena, const char *repo,
                         const struct profile_request *requests, size_t count,
                         struct found_profiles *out, struct error *err)
{
    const cJSON *reply;

    *out = (struct found_profiles){ 0 };
    if (count == 0)
        return true;
    if (!store_call(store, arena, "read_profiles", encode_requests(arena, repo, requests, count),
                    &reply, err))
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
