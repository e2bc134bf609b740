#include "store/prune.h"

#include "base/timestamp.h"
#include "store/request.h"

/* Adds the function's counts to `total`. */
static bool call_pruning(struct store *store, struct arena *arena, const char *function,
                         const struct pruning *pruning, struct pruned *total, struct error *err)
{
    struct json_writer *request = request_start(arena, pruning->repo);
    const cJSON *reply;

    json_put_string(request, "before", timestamp_text(arena, pruning->before));
    json_put_bool(request, "samples", pruning->samples);
    json_put_bool(request, "pull_requests", pruning->pull_requests);
    json_put_bool(request, "verdicts", pruning->verdicts);
    if (!request_send(store, arena, function, request, "runs", &reply, err))
        return false;
    total->runs += json_integer(reply, "runs", 0);
    total->rows += json_integer(reply, "rows", 0);
    total->thinned_runs += json_integer(reply, "thinned_runs", 0);
    total->sample_bytes += json_integer(reply, "sample_bytes", 0);
    total->verdicts += json_integer(reply, "verdicts", 0);
    total->verdict_bytes += json_integer(reply, "verdict_bytes", 0);
    return true;
}

static bool call_report_pruning(struct store *store, struct arena *arena, const char *function,
                                const struct pruning *pruning, struct pruned *total,
                                struct error *err)
{
    struct json_writer *request = request_start(arena, pruning->repo);
    const cJSON *reply;

    json_put_string(request, "before", timestamp_text(arena, pruning->before));
    json_put_bool(request, "with_used", pruning->reports);
    if (!request_send(store, arena, function, request, "reports", &reply, err))
        return false;
    total->reports = json_integer(reply, "reports", 0);
    total->report_bytes = json_integer(reply, "bytes", 0);
    return true;
}

bool store_plan_pruning(struct store *store, struct arena *arena, const struct pruning *pruning,
                        struct pruned *out, struct error *err)
{
    *out = (struct pruned){ 0 };
    return call_pruning(store, arena, "plan_pruning", pruning, out, err) &&
           (!pruning->reports ||
            call_report_pruning(store, arena, "plan_report_pruning", pruning, out, err));
}

bool store_prune(struct store *store, struct arena *arena, const struct pruning *pruning,
                 struct pruned *out, struct error *err)
{
    const cJSON *reply;
    int64_t done;

    *out = (struct pruned){ 0 };
    do {
        done = out->runs + out->thinned_runs + out->verdicts;
        pruning->progress(done);
        if (!call_pruning(store, arena, "prune", pruning, out, err))
            return false;
    } while (out->runs + out->thinned_runs + out->verdicts > done);
    if (out->runs && !request_send(store, arena, "prune_metas", request_start(arena, pruning->repo),
                                   "pruned", &reply, err))
        return false;
    return !(pruning->reports || out->runs) ||
           call_report_pruning(store, arena, "prune_reports", pruning, out, err);
}
