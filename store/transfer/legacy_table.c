#include "store/transfer/legacy_table.h"

#include <limits.h>
#include <math.h>

#include "base/key.h"
#include "base/metric.h"
#include "base/number.h"
#include "base/row_fields.h"
#include "base/timestamp.h"
#include "base/words.h"
#include "store/request.h"

enum { KEY_PARTS = 7 };

/* Any column may have been declared as text. */
static double number_in(const cJSON *object, const char *column)
{
    double number;

    return number_parse(text_or(json_string(object, column), ""), &number)
               ? number
               : json_number(object, column);
}

static int64_t count_in(const cJSON *object, const char *column, double limit)
{
    double number = number_in(object, column);

    return number >= 1 && number <= limit ? (int64_t)number : 0;
}

/* On a pull request GitHub's ref is "N/merge". */
static int pull_request_of(struct arena *arena, const char *branch)
{
    struct strings parts = text_split(arena, text_or(branch, ""), '/');
    int64_t number;

    return parts.count == 2 && text_equal(parts.items[1], "merge") &&
                   integer_parse(parts.items[0], &number) && number > 0 && number <= INT_MAX
               ? (int)number
               : 0;
}

/* On a release it is the tag. */
static bool is_version_tag(const char *branch)
{
    const char *number = text_or(text_after(branch, "v"), text_or(branch, ""));

    return *number >= '0' && *number <= '9' && text_matches("*.*.*", number) &&
           !text_ends_with(number, ".x");
}

static struct provenance run_of(struct arena *arena, const cJSON *item, const char *repo)
{
    const cJSON *old = json_object(item, "row");
    int attempt = (int)count_in(old, "run_attempt", INT_MAX);
    struct provenance run = {
        .run_id = json_string(item, "run_id"),
        .run_attempt = attempt ? attempt : 1,
        .repo = text_or(repo, text_or(json_string(old, "repo"), "local/local")),
        .workflow = json_string(old, "workflow"),
        .branch = json_string(old, "branch"),
        .sha = json_string(old, "sha"),
    };

    run.pr = pull_request_of(arena, run.branch);
    run.event = run.pr ? "pull_request" : is_version_tag(run.branch) ? "release" : NULL;
    if (!timestamp_parse(text_or(json_string(old, "run_at"), ""), &run.run_at))
        run.run_at = 0;
    return run;
}

/* Where the table lacks the host's columns, meta.host has the same values. */
static struct host host_of(const cJSON *old)
{
    const cJSON *repeated = json_object(json_object(old, "meta"), "host");
    struct host host = { 0 };

    for (const struct row_field *field = row_fields; field < row_fields + ROW_FIELD_COUNT;
         field++) {
        const cJSON *column = json_member(old, field->name);
        const cJSON *from = column && !cJSON_IsNull(column) ? old : repeated;

        if (field->owner != IN_HOST || words_contain("host|runner_label", field->name))
            continue;

        void *place = (char *)&host + field->offset;

        if (field->type == FIELD_TEXT)
            *(const char **)place = json_string(from, field->name);
        else
            *(int64_t *)place = count_in(from, field->name, 0x1p62);
    }
    return host;
}

static bool is_collection_count(const char *metric)
{
    return text_matches("gen?_collections_per_1000_ops", metric);
}

static enum better direction_of(const struct row *row)
{
    if (text_starts_with(row->metric, "passes"))
        return BETTER_HIGHER;
    return is_collection_count(row->metric) ? BETTER_LOWER : unit_lookup(row->unit).better;
}

/* Counts that were read from JSON are of the whole run, whose length was not kept. */
static bool is_unscaled(const struct row *row, const cJSON *meta)
{
    return is_collection_count(row->metric) &&
           !text_equal(json_string(meta, "source_format"), "benchmarkdotnet-markdown");
}

static void keep_meta(struct arena *arena, const cJSON *meta, struct row *row)
{
    struct report_file file = { .name = json_string(meta, "report_file") };
    struct buf text = { 0 };
    struct json_writer json = { .out = &text };

    json_open_object(&json, NULL);
    JSON_EACH (member, meta)
        if (!file.name || !text_equal(member->string, "report_file"))
            json_put_item(&json, member->string, member);
    json_put_string(&json, "imported_from", "perf_results");
    if (is_unscaled(row, meta))
        json_put_bool(&json, "unscaled", true);
    json_close_object(&json);
    row->meta = buf_finish(&text, arena);
    row->file = file.name ? arena_copy(arena, &file, 1, sizeof file) : NULL;
}

static struct row row_of(const cJSON *old)
{
    const char *scenario = text_or(json_string(old, "scenario"), "unknown");

    return (struct row){
        .source = text_or(json_string(old, "source"), "custom"),
        .name = scenario,
        .scenario = scenario,
        .runtime = text_or(json_string(old, "runtime"), "default"),
        .runtime_version = json_string(old, "runtime_version"),
        .metric = json_string(old, "metric"),
        .unit = json_string(old, "unit"),
        .value = number_in(old, "value"),
        .stddev = NAN,
    };
}

static void add_row(struct arena *arena, const cJSON *old, const struct provenance *run,
                    struct row row, struct legacy_page *page)
{
    const struct row *last = page->rows.count ? &page->rows.items[page->rows.count - 1] : NULL;
    const cJSON *meta = json_object(old, "meta");
    struct host host = host_of(old);

    row.run = provenance_keep(arena, run, last ? last->run : NULL);
    row.host = host_keep(arena, &host, last ? last->host : NULL);
    row.better = direction_of(&row);
    keep_meta(arena, meta, &row);
    /* Another unit keeps them out of every comparison with true figures. */
    if (is_unscaled(&row, meta)) {
        row.unit = "collections";
        row.better = BETTER_NONE;
        page->unscaled++;
    }
    rows_add(arena, &page->rows, &row);
}

static struct map stored_keys(struct arena *arena, const cJSON *keys)
{
    struct map map = { 0 };

    JSON_EACH (key, keys) {
        const char *parts[KEY_PARTS];

        for (int i = 0; i < KEY_PARTS; i++)
            parts[i] = cJSON_GetStringValue(cJSON_GetArrayItem(key, i));
        key_intern(arena, &map, parts, KEY_PARTS);
    }
    return map;
}

bool store_read_legacy(struct store *store, struct arena *arena, const char *repo,
                       struct legacy_page *page, struct error *err)
{
    struct json_writer *request = request_start(arena, repo);
    const cJSON *reply;

    json_put_string(request, "after", page->after);
    if (!request_send(store, arena, "read_legacy_page", request, "items", &reply, err))
        return false;

    struct map keys = stored_keys(arena, json_array(reply, "stored"));

    page->rows = (struct rows){ 0 };
    page->after = json_string(reply, "after");
    JSON_EACH (item, json_array(reply, "items")) {
        const cJSON *old = json_object(item, "row");
        struct provenance run = run_of(arena, item, repo);
        struct row row = row_of(old);
        const char *key[KEY_PARTS] = {
            run.repo,   run.run_id,   arena_printf(arena, "%d", run.run_attempt),
            row.source, row.scenario, row.runtime,
            row.metric
        };
        size_t known = keys.count;

        if (!row.metric || isnan(row.value))
            page->without_value++;
        else if (row.value == 0 && words_contain("avg_ns|total_ns|mean_ns|median_ns", row.metric))
            page->zero_times++;
        else if (key_intern(arena, &keys, key, KEY_PARTS) < known)
            page->already_stored++;
        else
            add_row(arena, old, &run, row, page);
    }
    return true;
}

bool store_lock_legacy(struct store *store, struct arena *arena, struct error *err)
{
    struct sql_result unused;

    return store_run_sql(store, arena,
                         "SELECT benchgate.need_legacy_table(); "
                         "LOCK public.perf_results IN SHARE MODE",
                         NULL, &unused, err);
}

bool store_retire_legacy(struct store *store, struct arena *arena, struct error *err)
{
    const cJSON *reply;

    return store_call(store, arena, "retire_legacy_table", "{}", "renamed", &reply, err);
}
