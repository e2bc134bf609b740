#include "store/job_tries.h"

#include "store/request.h"

bool store_job_attempt(struct store *store, struct arena *arena, const struct provenance *run,
                       const char *job_name, int64_t job_id, int *attempt, struct error *err)
{
    struct json_writer *request = request_start(arena, run->repo);
    const cJSON *reply;

    json_put_string(request, "run_id", run->run_id);
    json_put_string(request, "variant", run->variant);
    json_put_string(request, "job_name", job_name);
    json_put_integer(request, "job_id", job_id);
    if (!request_send(store, arena, "job_attempt", request, "attempt", &reply, err))
        return false;
    *attempt = (int)json_integer(reply, "attempt", 1);
    return true;
}
