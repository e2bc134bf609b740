#include "store/rounds.h"

#include "base/timestamp.h"
#include "store/connection.h"
#include "store/request.h"

static void put_result(struct json_writer *json, const struct row *row)
{
    json_open_object(json, NULL);
    json_put_string(json, "source", row->source);
    json_put_string(json, "name", row->name);
    json_put_string(json, "scenario", row->scenario);
    json_put_string(json, "runtime", row->runtime);
    json_put_string(json, "metric", row->metric);
    json_put_number(json, "value", row->value);
    json_put_string(json, "unit", row->unit);
    json_put_string(json, "better", better_name(row->better));
    request_put_count(json, "n", row->n);
    json_put_number(json, "stddev", row->stddev);
    json_close_object(json);
}

static void put_round(struct arena *arena, struct json_writer *json, const struct provenance *run,
                      const struct stored_round *round)
{
    json_open_object(json, NULL);
    json_put_string(json, "run_id", run->run_id);
    json_put_integer(json, "run_attempt", run->run_attempt);
    json_put_string(json, "suite", round->suite);
    json_put_integer(json, "round", (int64_t)round->number);
    json_put_string(json, "side", round->side);
    json_put_string(json, "sha", round->sha);
    json_put_string(json, "host", round->host);
    json_put_string(json, "started_at", timestamp_text(arena, round->started_at));
    json_put_bool(json, "ran_first", round->ran_first);
    json_put_bool(json, "narrowed", round->is_narrowed);
    json_put_integer(json, "seed", round->seed);
    json_put_integer(json, "padding_bytes", (int64_t)round->padding);
    json_open_array(json, "results");
    for (size_t i = 0; i < round->rows.count; i++)
        put_result(json, &round->rows.items[i]);
    json_close_array(json);
    json_close_object(json);
}

bool store_keep_rounds(struct store *store, const struct provenance *run,
                       const struct stored_round *rounds, size_t count, struct error *err)
{
    bool ok = true;

    for (size_t sent = 0; ok && sent < count;) {
        struct arena scratch = { 0 };
        struct json_writer *request = request_start(&scratch, run->repo);
        const cJSON *reply;

        json_open_array(request, "rounds");
        do
            put_round(&scratch, request, run, &rounds[sent++]);
        while (sent < count && request->out->length < store_part_bytes(store));
        json_close_array(request);
        ok = request_send(store, &scratch, "keep_rounds", request, "added", &reply, err);
        arena_release(&scratch);
    }
    return ok;
}
