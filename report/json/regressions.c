#include <math.h>

#include "base/timestamp.h"
#include "report/json/json.h"

static void put_time(struct arena *arena, struct json_writer *json, const char *key, int64_t time)
{
    json_put_string(json, key, timestamp_text(arena, time));
}

static void put_subject(struct json_writer *json, const struct regression *one)
{
    json_put_string(json, "scope", one->name ? "series" : "suite");
    json_put_series(json, &(struct row){ .source = one->source,
                                         .scenario = one->scenario,
                                         .name = one->name,
                                         .runtime = one->runtime,
                                         .metric = one->metric,
                                         .unit = one->unit,
                                         .host = &(struct host){ .label = one->host } });
    json_put_string(json, "benchmark_version", one->benchmark_version);
    json_put_strings(json, "members", &one->members);
}

static void put_cause(struct arena *arena, struct json_writer *json, const struct regression *one)
{
    json_put_string(json, "sha", one->sha);
    json_put_string(json, "subject", one->subject);
    json_put_number(json, "pr", one->pr ? (double)one->pr : NAN);
    json_put_string(json, "run_id", one->run_id);
    json_put_string(json, "run_url", one->run_url);
    json_put_string(json, "from_sha", one->from_sha);
    json_put_string(json, "to_sha", one->to_sha);
    json_put_integer(json, "commits", one->commits);
    json_put_string(json, "bisection", one->bisection);
    put_time(arena, json, "bisected_at", one->bisected_at);
}

static void put_regression(struct json_writer *json, const struct regression *one, int64_t now)
{
    struct arena arena = { 0 };

    json_open_object(json, NULL);
    json_put_integer(json, "id", one->id);
    json_put_string(json, "branch", one->branch);
    json_put_string(json, "state", regression_state_name(one->state));
    json_put_string(json, "kind", regression_kind_name(one->kind));
    put_subject(json, one);
    json_put_number(json, "before", one->before);
    json_put_number(json, "after", one->after);
    json_put_number(json, "ratio", one->ratio);
    json_put_number(json, "ci_low", one->ci_low);
    json_put_number(json, "ci_high", one->ci_high);
    json_put_number(json, "share_left", one->share_left);
    json_put_string(json, "note", one->note);
    put_cause(&arena, json, one);
    put_time(&arena, json, "began_at", one->began_at);
    json_put_integer(json, "age_days",
                     now > one->began_at ? (now - one->began_at) / MICROSECONDS_PER_DAY : 0);
    put_time(&arena, json, "detected_at", one->detected_at);
    json_put_string(json, "state_by", one->state_by);
    put_time(&arena, json, "state_at", one->state_at);
    json_put_string(json, "reason", one->reason);
    json_put_string(json, "fixed_sha", one->fixed_sha);
    put_time(&arena, json, "fixed_at", one->fixed_at);
    put_time(&arena, json, "commented_at", one->commented_at);
    put_time(&arena, json, "notified_at", one->notified_at);
    json_close_object(json);
    arena_release(&arena);
}

void regressions_json(const struct regressions *listed, int64_t now, struct buf *out)
{
    struct json_writer json = json_open_report(out);

    json_open_array(&json, "regressions");
    for (size_t i = 0; i < listed->count; i++)
        put_regression(&json, &listed->items[i], now);
    json_close_array(&json);
    json_close_report(&json);
}
