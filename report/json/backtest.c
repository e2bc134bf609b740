#include "base/timestamp.h"
#include "report/json/json.h"

static void put_flag(struct json_writer *json, const struct flag *flag)
{
    json_open_object(json, NULL);
    json_put_series(json, flag->row);
    json_put_string(json, "status", status_name(flag->finding.status));
    json_put_number(json, "base", flag->finding.base);
    json_put_number(json, "head", flag->finding.head);
    json_put_number(json, "ratio", flag->finding.ratio);
    json_put_string(json, "reason", flag->finding.reason);
    if (flag->hindsight == HINDSIGHT_UNKNOWN)
        json_put_null(json, "lasted");
    else
        json_put_bool(json, "lasted", flag->hindsight == HINDSIGHT_LASTED);
    json_close_object(json);
}

static void put_stop(struct arena *arena, struct json_writer *json, const struct stop *stop)
{
    json_open_object(json, NULL);
    json_put_string(json, "sha", stop->run->sha);
    json_put_string(json, "run_id", stop->run->run_id);
    json_put_string(json, "run_at",
                    stop->run->run_at ? timestamp_text(arena, stop->run->run_at) : NULL);
    json_put_string(json, "verdict", outcome_name(stop->outcome));
    json_put_strings(json, "absent_jobs", &stop->absent_jobs);
    json_open_array(json, "results");
    for (size_t i = 0; i < stop->flag_count; i++)
        put_flag(json, &stop->flags[i]);
    json_close_array(json);
    json_close_object(json);
}

static void put_series(struct json_writer *json, const struct replayed_series *series)
{
    json_open_object(json, NULL);
    json_put_series(json, series->row);
    json_put_number(json, "noise", series->noise);
    json_put_bool(json, "noise_assumed", series->noise_assumed);
    json_put_number(json, "smallest_detectable", series->detectable - 1);
    json_put_integer(json, "commit_count", (int64_t)series->commits);
    json_put_integer(json, "regressed_count", (int64_t)series->regressed);
    json_put_integer(json, "suspect_count", (int64_t)series->suspect);
    json_close_object(json);
}

void backtest_json(const struct backtest *backtest, struct buf *out)
{
    struct arena arena = { 0 };
    struct json_writer json = json_open_report(out);

    json_put_integer(&json, "commit_count", (int64_t)backtest->commits);
    json_put_integer(&json, "fail_count", (int64_t)backtest->failed);
    json_put_number(&json, "fail_rate", (double)backtest->failed / (double)backtest->commits);
    json_put_integer(&json, "false_alarm_count", (int64_t)backtest->failed_in_vain);
    json_put_integer(&json, "inconclusive_count", (int64_t)backtest->inconclusive);
    json_put_number(&json, "inconclusive_rate",
                    (double)backtest->inconclusive / (double)backtest->commits);
    json_open_array(&json, "flagged_commits");
    for (size_t i = 0; i < backtest->stop_count; i++)
        put_stop(&arena, &json, &backtest->stops[i]);
    json_close_array(&json);
    json_open_array(&json, "series");
    for (size_t i = 0; i < backtest->series_count; i++)
        put_series(&json, &backtest->series[i]);
    json_close_array(&json);
    json_close_report(&json);
    arena_release(&arena);
}
