#include "store/verdicts.h"

#include "store/connection.h"
#include "store/request.h"

bool store_can_write(const struct store *store, const char *repo)
{
    return !store->status.read_only && status_covers(&store->status.writes, repo);
}

bool store_keep_verdict(struct store *store, const char *repo, const char *context,
                        struct buf *report, const char *policy, bool *kept, struct error *err)
{
    *kept = false;
    if (!store_can_write(store, repo))
        return true;

    struct arena scratch = { 0 };
    struct json_writer *request = request_start(&scratch, repo);
    const cJSON *reply;

    json_put_string(request, "context", context);
    json_put_encoded(request, "report", buf_text(report));
    buf_release(report);
    json_put_string(request, "policy", policy);
    *kept = request_send(store, &scratch, "keep_verdict", request, "kept", &reply, err);
    arena_release(&scratch);
    return *kept;
}
