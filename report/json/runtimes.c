#include "report/runtimes.h"
#include "report/json/json.h"

static void put_ratio(struct json_writer *json, const struct runtime_comparison *comparison,
                      const struct matchup *matchup)
{
    json_put_number(json, "ratio", matchup->finding.ratio);
    json_put_number(json, "ratio_sd", matchup->finding.ratio_sd);
    json_put_number(json, "ci_low", matchup->finding.ci_low);
    json_put_number(json, "ci_high", matchup->finding.ci_high);
    json_put_string(json, "better", better_name(matchup->better));
    json_put_string(json, "better_runtime", better_runtime(comparison, matchup));
}

static void open_benchmark(struct json_writer *json, const struct row *row)
{
    json_open_object(json, NULL);
    json_put_string(json, "source", row->source);
    json_put_string(json, "scenario", row->scenario);
    json_put_string(json, "name", row->name);
}

static void put_matchup(struct json_writer *json, const struct runtime_comparison *comparison,
                        const struct matchup *matchup)
{
    open_benchmark(json, matchup->row);
    json_put_string(json, "metric", matchup->row->metric);
    json_put_string(json, "unit", matchup->row->unit);
    json_put_number(json, "base", matchup->finding.base);
    json_put_number(json, "head", matchup->finding.head);
    put_ratio(json, comparison, matchup);
    json_put_integer(json, "base_runs", (int64_t)matchup->finding.base_runs);
    json_put_integer(json, "head_runs", (int64_t)matchup->finding.head_runs);
    json_close_object(json);
}

void runtimes_json(const struct runtime_comparison *comparison, struct buf *out)
{
    struct arena arena = { 0 };
    struct json_writer json = json_open_report(out);

    json_put_string(&json, "base_runtime", comparison->base);
    json_put_string(&json, "head_runtime", comparison->head);
    json_put_string(&json, "summary", runtimes_summary(&arena, comparison));
    json_open_object(&json, "geometric_mean");
    put_ratio(&json, comparison, &comparison->mean);
    json_put_integer(&json, "count", (int64_t)comparison->averaged);
    json_close_object(&json);
    json_open_array(&json, "results");
    for (size_t i = 0; i < comparison->count; i++)
        put_matchup(&json, comparison, &comparison->matchups[i]);
    json_close_array(&json);
    json_open_array(&json, "not_compared");
    for (size_t i = 0; i < comparison->leftover_count; i++) {
        const struct leftover *leftover = &comparison->leftovers[i];

        open_benchmark(&json, leftover->row);
        json_put_string(&json, "runtime", leftover->row->runtime);
        json_put_bool(&json, "failed", row_is_failure(leftover->row));
        json_put_string(&json, "reason", leftover->reason);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_put_strings(&json, "notes", &comparison->notes);
    json_close_report(&json);
    arena_release(&arena);
}
