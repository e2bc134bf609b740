#include "store/decisions.h"

#include "base/timestamp.h"
#include "store/connection.h"
#include "store/request.h"
#include "store/unpack.h"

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
    json_put_number(request, "max_ratio", acceptance->max_ratio);
    json_put_string(request, "who", acceptance->who);
    json_put_string(request, "reason", acceptance->reason);
    json_put_string(request, "accepted_at", timestamp_text(&scratch, acceptance->accepted_at));

    bool ok = request_send(store, &scratch, "accept", request, &reply, err);

    acceptance->id = json_integer(reply, "id", 0);
    arena_release(&scratch);
    if (ok && acceptance->id == 0)
        return error_set(err, ERROR_SERVICE, "the reply of %s does not confirm the acceptance",
                         store_description(store));
    return ok;
}

bool store_revoke(struct store *store, const char *repo, int64_t id, struct error *err)
{
    struct arena scratch = { 0 };
    struct json_writer *request = request_start(&scratch, repo);
    const cJSON *reply;

    json_put_integer(request, "id", id);

    bool ok = request_send(store, &scratch, "revoke_acceptance", request, &reply, err);

    arena_release(&scratch);
    return ok;
}

bool store_read_acceptances(struct store *store, struct arena *arena, const char *repo,
                            struct acceptances *out, struct error *err)
{
    const cJSON *reply;

    *out = (struct acceptances){ 0 };
    if (!request_send(store, arena, "read_acceptances", request_start(arena, repo), &reply, err))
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
            .max_ratio = json_number(item, "max_ratio"),
            .who = json_string(item, "who"),
            .reason = json_string(item, "reason"),
            .accepted_at = json_integer(item, "accepted_at", 0),
            .commits = unpack_strings(arena, item, "commits"),
            .trees = unpack_strings(arena, item, "trees"),
        };
    return true;
}

bool store_keep_verdict(struct store *store, const char *repo, const char *context,
                        const char *report, const char *policy, bool *kept, struct error *err)
{
    *kept = false;
    if (store->status.read_only || !status_covers(&store->status.writes, repo))
        return true;

    struct arena scratch = { 0 };
    struct json_writer *request = request_start(&scratch, repo);
    const cJSON *reply;

    json_put_string(request, "context", context);
    json_put_encoded(request, "report", report);
    json_put_string(request, "policy", policy);
    *kept = request_send(store, &scratch, "keep_verdict", request, &reply, err);
    arena_release(&scratch);
    return *kept;
}
