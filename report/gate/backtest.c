#include "report/gate/backtest.h"

#include <math.h>

#include "base/table.h"
#include "base/timestamp.h"
#include "report/gate/report.h"
#include "report/gate/survey.h"

enum { NAME_COLUMNS = 60 };

static double share_of(size_t part, const struct backtest *backtest)
{
    return (double)part / (double)backtest->commits;
}

static struct distinctions distinctions_of_series(struct arena *arena,
                                                  const struct backtest *backtest)
{
    struct verdict named = { .results = ARENA_ARRAY(arena, struct result, backtest->series_count),
                             .count = backtest->series_count };

    for (size_t i = 0; i < named.count; i++)
        named.results[i].row = backtest->series[i].row;
    return distinctions_of(&named);
}

static void add_headings(struct table *table, const char *const *headings)
{
    for (size_t i = 0; i < table->columns; i++)
        table_add_coloured(table, headings[i], COLOUR_BOLD);
}

static void add_summary(const struct backtest *backtest, struct buf *out)
{
    buf_printf(out,
               "Replayed %zu commit%s and %zu series, without acceptances. Older commits were only "
               "a baseline.\n",
               backtest->commits, text_plural(backtest->commits), backtest->series_count);
    buf_printf(out, "The gate would have failed %zu (%.1f%%)", backtest->failed,
               100 * share_of(backtest->failed, backtest));
    if (backtest->failed > 0)
        buf_printf(out, ", %zu of them for a change that did not last,", backtest->failed_in_vain);
    buf_printf(out, " and asked for a re-run of %zu (%.1f%%).\n", backtest->inconclusive,
               100 * share_of(backtest->inconclusive, backtest));
}

static void add_stop(struct table *table, const struct stop *stop,
                     const struct distinctions *distinctions)
{
    static const char *const afterwards[] = { [HINDSIGHT_UNKNOWN] = "-",
                                              [HINDSIGHT_LASTED] = "lasted",
                                              [HINDSIGHT_PASSED] = "did not last" };
    struct arena *arena = table->arena;
    bool failed = stop->outcome == OUTCOME_FAIL;
    const struct flag *worst = stop->flag_count > 0 ? stop->flags : NULL;
    const char *name =
        worst ? phrase_series(arena, worst->row, distinctions, NAME_COLUMNS) : "most of a job";
    enum status status = worst ? worst->finding.status : STATUS_MISSING;

    table_add(table, phrase_commit(arena, stop->run));
    table_add(table, phrase_day(arena, stop->run));
    table_add_coloured(table, outcome_name(stop->outcome), failed ? COLOUR_RED : COLOUR_YELLOW);
    table_add(table, stop->flag_count > 1
                         ? arena_printf(arena, "%s and %zu more", name, stop->flag_count - 1)
                         : name);
    table_add(table, worst && isfinite(worst->finding.ratio)
                         ? phrase_ratio(arena, worst->finding.ratio)
                         : status_name(status));
    table_add(table, afterwards[worst ? worst->hindsight : HINDSIGHT_UNKNOWN]);
}

static const char *percentage(struct arena *arena, double share)
{
    return isfinite(share) ? arena_printf(arena, "%.1f%%", 100 * share) : "-";
}

static void add_series(struct table *table, const struct replayed_series *series,
                       const struct distinctions *distinctions)
{
    struct arena *arena = table->arena;

    table_add(table, phrase_series(arena, series->row, distinctions, NAME_COLUMNS));
    table_add(table, arena_printf(arena, "%s%s", series->noise_assumed ? "assumed " : "",
                                  percentage(arena, series->noise)));
    table_add(table, percentage(arena, series->detectable - 1));
    table_add(table, arena_printf(arena, "%zu", series->commits));
    table_add(table, arena_printf(arena, "%zu", series->regressed));
    table_add(table, arena_printf(arena, "%zu", series->suspect));
}

void report_backtest_text(const struct backtest *backtest, bool coloured, struct buf *out)
{
    struct arena arena = { 0 };
    struct distinctions distinctions = distinctions_of_series(&arena, backtest);
    struct table stops = {
        .arena = &arena, .columns = 6, .alignment = "llllrl", .coloured = coloured
    };
    struct table series = {
        .arena = &arena, .columns = 6, .alignment = "lrrrrr", .coloured = coloured
    };

    add_summary(backtest, out);
    add_headings(&stops,
                 (const char *[]){ "commit", "date", "verdict", "series", "ratio", "afterwards" });
    for (size_t i = 0; i < backtest->stop_count; i++)
        add_stop(&stops, &backtest->stops[i], &distinctions);
    if (backtest->stop_count > 0) {
        buf_add_char(out, '\n');
        table_render(&stops, out);
    }
    add_headings(&series, (const char *[]){ "series", "noise", "catches from", "commits",
                                            "regressed", "suspect" });
    for (size_t i = 0; i < backtest->series_count; i++)
        add_series(&series, &backtest->series[i], &distinctions);
    buf_add_char(out, '\n');
    table_render(&series, out);
    arena_release(&arena);
}

static void put_names(struct json_writer *json, const struct row *row)
{
    json_put_string(json, "source", row->source);
    json_put_string(json, "scenario", row->scenario);
    json_put_string(json, "name", row->name);
    json_put_string(json, "runtime", row->runtime);
    json_put_string(json, "metric", row->metric);
    json_put_string(json, "unit", row->unit);
    json_put_string(json, "host", row->host->label);
}

static void put_flag(struct json_writer *json, const struct flag *flag)
{
    json_open_object(json, NULL);
    put_names(json, flag->row);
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
    put_names(json, series->row);
    json_put_number(json, "noise", series->noise);
    json_put_bool(json, "noise_assumed", series->noise_assumed);
    json_put_number(json, "smallest_detectable", series->detectable - 1);
    json_put_integer(json, "commit_count", (int64_t)series->commits);
    json_put_integer(json, "regressed_count", (int64_t)series->regressed);
    json_put_integer(json, "suspect_count", (int64_t)series->suspect);
    json_close_object(json);
}

void report_backtest_json(const struct backtest *backtest, struct buf *out)
{
    struct arena arena = { 0 };
    struct json_writer json = { .out = out, .indented = true };

    json_open_object(&json, NULL);
    json_put_integer(&json, "schema_version", REPORT_SCHEMA_VERSION);
    json_put_integer(&json, "commit_count", (int64_t)backtest->commits);
    json_put_integer(&json, "fail_count", (int64_t)backtest->failed);
    json_put_number(&json, "fail_rate", share_of(backtest->failed, backtest));
    json_put_integer(&json, "false_alarm_count", (int64_t)backtest->failed_in_vain);
    json_put_integer(&json, "inconclusive_count", (int64_t)backtest->inconclusive);
    json_put_number(&json, "inconclusive_rate", share_of(backtest->inconclusive, backtest));
    json_open_array(&json, "flagged_commits");
    for (size_t i = 0; i < backtest->stop_count; i++)
        put_stop(&arena, &json, &backtest->stops[i]);
    json_close_array(&json);
    json_open_array(&json, "series");
    for (size_t i = 0; i < backtest->series_count; i++)
        put_series(&json, &backtest->series[i]);
    json_close_array(&json);
    json_close_object(&json);
    buf_add_char(out, '\n');
    arena_release(&arena);
}
