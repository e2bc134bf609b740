#include "store/set_aside.h"

#include "store/request.h"

bool store_set_aside(struct store *store, struct arena *arena, const struct set_aside *aside,
                     size_t *changed, struct error *err)
{
    struct json_writer *request = request_start(arena, aside->repo);
    const cJSON *reply;

    json_put_string(request, "run_id", aside->run_id);
    request_put_count(request, "run_attempt", aside->run_attempt);
    json_put_string(request, "reason", aside->reason);
    json_put_string(request, "who", aside->who);
    if (!request_send(store, arena, "set_aside", request, "changed", &reply, err))
        return false;
    *changed = (size_t)json_integer(reply, "changed", 0);
    return true;
}
