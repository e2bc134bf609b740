#include "store/acceptances.h"

#include "base/timestamp.h"
#include "store/request.h"

bool store_accept(struct store *store, const char *repo, struct acceptance *acceptance,
                  struct error *err)
{
    struct arena scratch = { 0 };
    struct json_writer *request = request_start(&scratch, repo);
    const cJSON *reply = NULL;

    request_put_count(request, "pr", acceptance->pr);
    json_put_string(request, "sha", acceptance->sha);
    json_put_string(request, "source", acceptance->source);
    json_put_string(request, "scenario", acceptance->scenario);
    json_put_string(request, "runtime", acceptance->runtime);
    json_put_string(request, "metric", acceptance->metric);
    json_put_string(request, "host", acceptance->host);
    json_put_number(request, "max_ratio", acceptance->max_ratio);
    json_put_string(request, "who", acceptance->who);
    json_put_string(request, "reason", acceptance->reason);
    json_put_string(request, "accepted_at", timestamp_text(&scratch, acceptance->accepted_at));

    bool ok = request_send(store, &scratch, "accept", request, "id", &reply, err);

    acceptance->id = json_integer(reply, "id", 0);
    arena_release(&scratch);
    return ok;
}

bool store_revoke(struct store *store, const char *repo, int64_t id, struct error *err)
{
    struct arena scratch = { 0 };
    struct json_writer *request = request_start(&scratch, repo);
    const cJSON *reply;

    json_put_integer(request, "id", id);

    bool ok = request_send(store, &scratch, "revoke_acceptance", request, "id", &reply, err);

    arena_release(&scratch);
    return ok;
}

bool store_read_acceptances(struct store *store, struct arena *arena, const char *repo,
                            struct acceptances *out, struct error *err)
{
    const cJSON *reply;

    *out = (struct acceptances){ 0 };
    if (!request_send(store, arena, "read_acceptances", request_start(arena, repo), "acceptances",
                      &reply, err))
        return false;
    JSON_EACH (item, json_array(reply, "acceptances"))
        *ARENA_PUSH(arena, out->items, out->count) = (struct acceptance){
            .id = json_integer(item, "id", 0),
            .pr = (int)json_integer(item, "pr", 0),
            .sha = json_string(item, "sha"),
            .source = json_string(item, "source"),
            .scenario = json_string(item, "scenario"),
            .runtime = json_string(item, "runtime"),
            .metric = json_string(item, "metric"),
            .host = json_string(item, "host"),
            .max_ratio = json_number(item, "max_ratio"),
            .who = json_string(item, "who"),
            .reason = json_string(item, "reason"),
            .accepted_at = json_integer(item, "accepted_at", 0),
            .commits = reply_strings(arena, item, "commits"),
            .trees = reply_strings(arena, item, "trees"),
        };
    return true;
}
