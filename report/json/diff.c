#include "report/diff.h"

#include "base/timestamp.h"
#include "report/json/json.h"

static void put_end(struct arena *arena, struct json_writer *json, const char *key,
                    const struct diff_end *end)
{
    json_open_object(json, key);
    json_put_string(json, "ref", end->text);
    json_put_string(json, "sha", text_or(end->sha, end->run->sha));
    json_put_string(json, "measured_sha", end->run->sha);
    json_put_string(json, "subject", end->subject);
    json_put_string(json, "run_id", end->run->run_id);
    json_put_string(json, "run_at", timestamp_text(arena, end->run->run_at));
    json_close_object(json);
}

static void put_suite(struct json_writer *json, const struct suite_mean *suite)
{
    const char *measure = timeline_measure(suite->row->unit);

    json_open_object(json, NULL);
    json_put_string(json, "source", suite->row->source);
    json_put_string(json, "runtime", suite->row->runtime);
    json_put_string(json, "measure", *measure ? suite->row->unit : "speed");
    json_put_integer(json, "series_count", (int64_t)suite->count);
    json_put_number(json, "geometric_mean", suite->mean);
    json_close_object(json);
}

void diff_json(const struct diff *diff, struct buf *out)
{
    struct arena arena = { 0 };
    struct json_writer json = json_open_report(out);

    json_put_string(&json, "summary", diff_sentence(&arena, diff));
    put_end(&arena, &json, "base", &diff->from);
    put_end(&arena, &json, "head", &diff->to);
    json_put_integer(&json, "commits", (int64_t)diff->commit_count);
    json_put_integer(&json, "measured_commits", (int64_t)diff->measured_count);
    json_put_number(&json, "geometric_mean", diff->overall.mean);
    json_open_array(&json, "suites");
    for (size_t i = 0; i < diff->suite_count; i++)
        put_suite(&json, &diff->suites[i]);
    json_close_array(&json);
    json_put_strings(&json, "notes", &diff->notes);
    json_put_counts(&json, &diff->verdict);
    json_put_results(&json, &diff->verdict);
    json_put_changes(&json, &diff->changes);
    json_close_report(&json);
    arena_release(&arena);
}
