#include <math.h>

#include "base/timestamp.h"
#include "report/json/json.h"

/* Zero stands for an unknown count. */
static void put_count(struct json_writer *json, const char *key, int64_t count)
{
    json_put_number(json, key, count > 0 ? (double)count : NAN);
}

static void put_run(struct arena *arena, struct json_writer *json, const struct provenance *run)
{
    json_open_object(json, NULL);
    json_put_string(json, "run_id", run->run_id);
    put_count(json, "run_attempt", run->run_attempt);
    json_put_string(json, "workflow", run->workflow);
    json_put_string(json, "event", run->event);
    json_put_string(json, "branch", run->branch);
    json_put_string(json, "sha", run->sha);
    json_put_bool(json, "dirty", run->dirty);
    put_count(json, "pr", run->pr);
    json_put_string(json, "run_url", run->run_url);
    json_put_string(json, "run_at", timestamp_text(arena, run->run_at));
    json_close_object(json);
}

static void put_side(struct arena *arena, struct json_writer *json, const char *key,
                     const struct side *side)
{
    const struct provenance unknown = { 0 };
    const struct provenance *newest = side->run_count ? side->runs[side->run_count - 1] : &unknown;

    json_open_object(json, key);
    json_put_string(json, "path", side->label);
    json_put_string(json, "repo", newest->repo);
    json_put_string(json, "sha", side->sha);
    json_put_string(json, "measured_sha", newest->sha);
    json_put_string(json, "branch", newest->branch);
    put_count(json, "pr", newest->pr);
    json_put_strings(json, "hosts", &side->hosts);
    json_open_array(json, "runs");
    for (size_t i = 0; i < side->run_count; i++)
        put_run(arena, json, side->runs[i]);
    json_close_array(json);
    json_close_object(json);
}

static int64_t newest_n(const struct series_rows *rows)
{
    return rows->count ? rows->items[rows->count - 1]->n : 0;
}

static void put_result(struct json_writer *json, const struct result *result)
{
    const struct finding *finding = &result->finding;

    json_open_object(json, NULL);
    json_put_series(json, result->row);
    json_put_string(json, "better", better_name(result->better));
    json_put_string(json, "status", status_name(finding->status));
    json_put_bool(json, "warn_only", result->warn_only);
    json_put_bool(json, "inherited", result->is_inherited);
    json_put_number(json, "base", finding->base);
    json_put_number(json, "head", finding->head);
    json_put_number(json, "ratio", finding->ratio);
    json_put_number(json, "ratio_sd", finding->ratio_sd);
    json_put_number(json, "ci_low", finding->ci_low);
    json_put_number(json, "ci_high", finding->ci_high);
    json_put_number(json, "p_value", finding->p_value);
    json_put_integer(json, "base_runs", (int64_t)finding->base_runs);
    json_put_integer(json, "head_runs", (int64_t)finding->head_runs);
    put_count(json, "base_n", newest_n(&result->past));
    put_count(json, "head_n", newest_n(&result->head));
    json_put_number(json, "noise", finding->noise);
    json_put_number(json, "smallest_detectable", finding->smallest_detectable);
    json_put_string(json, "method", finding->method);
    json_put_string(json, "reason", finding->reason);
    json_put_string(json, "rule", result->rule);
    json_put_strings(json, "leads", &result->leads);
    json_close_object(json);
}

static void put_ungated(struct json_writer *json, const struct ungated *metric)
{
    json_open_object(json, NULL);
    json_put_series(json, metric->head);
    json_put_number(json, "base", metric->base ? metric->base->value : NAN);
    json_put_number(json, "head", metric->head->value);
    json_close_object(json);
}

void json_put_counts(struct json_writer *json, const struct verdict *verdict)
{
    json_open_object(json, "counts");
    for (enum status status = 0; status < STATUS_COUNT; status++)
        json_put_integer(json, status_name(status), (int64_t)verdict->by_status[status]);
    json_close_object(json);
}

void json_put_results(struct json_writer *json, const struct verdict *verdict)
{
    json_open_array(json, "results");
    for (size_t i = 0; i < verdict->count; i++)
        put_result(json, &verdict->results[i]);
    json_close_array(json);
}

void verdict_json(const struct verdict *verdict, struct buf *out)
{
    struct arena arena = { 0 };
    struct json_writer json = json_open_report(out);

    json_put_string(&json, "verdict", outcome_name(verdict->outcome));
    json_put_string(&json, "summary", verdict_sentence(&arena, verdict));
    json_put_string(&json, "next_step", verdict->next_step);
    json_put_string(&json, "aliases", verdict->aliases);
    json_put_integer(&json, "compared", (int64_t)verdict->compared);
    json_put_integer(&json, "total", (int64_t)verdict->count);
    json_put_counts(&json, verdict);
    json_put_strings(&json, "absent_jobs", &verdict->absent_jobs);
    json_put_strings(&json, "nothing_to_gate", &verdict->nothing_to_gate);
    json_put_strings(&json, "unmeasured_commits", &verdict->unmeasured);
    json_put_strings(&json, "notes", &verdict->notes);
    json_put_strings(&json, "warnings", &verdict->warnings);
    json_put_string(&json, "policy", verdict->policy_path);
    json_put_results(&json, verdict);
    json_open_array(&json, "not_gated");
    for (size_t i = 0; i < verdict->ungated_count; i++)
        put_ungated(&json, &verdict->ungated[i]);
    json_close_array(&json);
    put_side(&arena, &json, "base", &verdict->base);
    put_side(&arena, &json, "head", &verdict->head);
    json_close_report(&json);
    arena_release(&arena);
}
