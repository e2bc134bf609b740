#include <math.h>

#include "base/timestamp.h"
#include "report/json/json.h"

static void put_timeline_fields(struct json_writer *json, const struct timeline *timeline)
{
    json_put_series(json, timeline->row);
    json_put_string(json, "better", better_name(timeline->treatment.better));
    json_put_string(json, "benchmark_version", timeline->row->benchmark_version);
}

static void put_change_fields(struct json_writer *json, const struct change *change)
{
    const struct commit *commit = change->described;
    struct arena arena = { 0 };

    json_put_string(json, "scope", change->member_count || change->with_suite ? "suite" : "series");
    json_put_string(json, "kind", change_kind(change));
    json_put_string(json, "direction", change_direction(change));
    json_put_number(json, "before", change->before);
    json_put_number(json, "after", change->after);
    json_put_number(json, "ratio", change->ratio);
    json_put_number(json, "ci_low", change->ci_low);
    json_put_number(json, "ci_high", change->ci_high);
    json_put_string(json, "sha", change->at->run->sha);
    json_put_string(json, "run_id", change->at->run->run_id);
    json_put_string(json, "run_at", timestamp_text(&arena, change->at->run->run_at));
    json_put_string(json, "from_sha", change->from->run->sha);
    json_put_string(json, "to_sha", change->to->run->sha);
    json_put_integer(json, "commits", (int64_t)change->commit_count);
    json_put_integer(json, "candidate_commits", (int64_t)change->candidate_count);
    json_put_string(json, "subject", commit ? commit->subject : NULL);
    json_put_number(json, "pr", commit && commit->merged_pr ? (double)commit->merged_pr : NAN);
    json_open_array(json, "coincides_with");
    for (size_t i = 0; i < change->environment.count; i++) {
        json_open_object(json, NULL);
        json_put_string(json, "field", change->environment.items[i].field);
        json_put_string(json, "before", change->environment.items[i].before);
        json_put_string(json, "after", change->environment.items[i].after);
        json_close_object(json);
    }
    json_close_array(json);
    arena_release(&arena);
}

static void put_change(struct json_writer *json, const struct change *change)
{
    struct timeline subject = *change->timeline;
    struct row suite = { .source = subject.row->source,
                         .runtime = subject.row->runtime,
                         .host = subject.row->host };

    if (change->member_count)
        subject = (struct timeline){ .row = &suite };
    json_open_object(json, NULL);
    put_timeline_fields(json, &subject);
    put_change_fields(json, change);
    json_open_array(json, "members");
    for (size_t i = 0; i < change->member_count; i++)
        json_put_string(json, NULL, change->members[i]->row->name);
    json_close_array(json);
    json_put_numbers(json, "member_ratios", change->member_ratios, change->member_count);
    json_close_object(json);
}

void json_put_changes(struct json_writer *json, const struct changes *changes)
{
    json_open_array(json, "changes");
    for (size_t i = 0; i < changes->count; i++)
        put_change(json, &changes->items[i]);
    json_close_array(json);
}

void changes_json(const struct trends *trends, struct buf *out)
{
    struct json_writer json = json_open_report(out);

    json_put_integer(&json, "series_count", (int64_t)trends->timelines.count);
    json_put_integer(&json, "commit_count", (int64_t)trends->timelines.commit_count);
    json_put_bool(&json, "partial", trends->is_partial);
    json_put_changes(&json, &trends->changes);
    json_close_report(&json);
}

static void put_point(struct arena *arena, struct json_writer *json, const struct row *row)
{
    json_open_object(json, NULL);
    json_put_string(json, "sha", row->run->sha);
    json_put_string(json, "run_id", row->run->run_id);
    json_put_number(json, "run_attempt", row->run->run_attempt ? row->run->run_attempt : 1);
    json_put_string(json, "run_at", timestamp_text(arena, row->run->run_at));
    json_put_string(json, "run_url", row->run->run_url);
    json_put_string(json, "host", row->host->label);
    json_put_string(json, "runtime_version", row->runtime_version);
    json_put_number(json, "value", row->value);
    json_put_number(json, "stddev", row->stddev);
    json_put_number(json, "n", row->n ? (double)row->n : NAN);
    json_close_object(json);
}

static void put_series(struct json_writer *json, const struct timeline *timeline,
                       const struct changes *changes)
{
    struct arena arena = { 0 };

    json_open_object(json, NULL);
    put_timeline_fields(json, timeline);
    json_open_array(json, "points");
    for (size_t i = 0; i < timeline->count; i++)
        put_point(&arena, json, timeline->points[i].row);
    json_close_array(json);
    json_open_array(json, "changes");
    for (size_t i = 0; i < changes->count; i++) {
        json_open_object(json, NULL);
        put_change_fields(json, &changes->items[i]);
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
    arena_release(&arena);
}

void history_json(const struct trends *trends, struct buf *out)
{
    struct json_writer json = json_open_report(out);

    json_put_bool(&json, "partial", trends->is_partial);
    json_open_array(&json, "series");
    for (size_t i = 0; i < trends->timelines.count; i++)
        put_series(&json, &trends->timelines.items[i], &trends->series[i].changes);
    json_close_array(&json);
    json_close_report(&json);
}
