#include "store/read_rows.h"

#include <limits.h>
#include <string.h>

#include "base/key.h"
#include "base/timestamp.h"
#include "store/commits.h"
#include "store/request.h"
#include "store/rows_reply.h"
#include "store/series_list.h"

/* Far more runs than any history has, and small enough for the schema's arithmetic. */
enum { MOST_RUNS = INT_MAX / 8 };

static bool read_rows(struct store *store, struct arena *arena, const char *function,
                      struct json_writer *request, const char *repo, struct rows *out,
                      struct error *err)
{
    struct arena scratch = { 0 };
    const cJSON *reply;
    bool ok = request_send(store, &scratch, function, request, "blocks", &reply, err) &&
              rows_reply_decode(arena, reply, repo, out, err);

    arena_release(&scratch);
    return ok;
}

bool store_read_commit(struct store *store, struct arena *arena, const char *repo, const char *sha,
                       struct rows *out, struct error *err)
{
    struct json_writer *request = request_start(arena, repo);

    json_put_string(request, "sha", sha);
    return read_rows(store, arena, "read_commit", request, repo, out, err);
}

bool store_read_pull_request(struct store *store, struct arena *arena, const char *repo, int pr,
                             struct rows *out, struct error *err)
{
    struct json_writer *request = request_start(arena, repo);

    json_put_integer(request, "pr", pr);
    return read_rows(store, arena, "read_commit", request, repo, out, err);
}

static void put_candidates(struct json_writer *json, struct arena *arena,
                           const struct run_candidates *candidates, size_t run_limit)
{
    json_open_object(json, "lineage");
    json_put_strings(json, "ancestors", &candidates->ancestors);
    json_put_string(json, "branch", candidates->branch);
    json_put_string(json, "before", timestamp_text(arena, candidates->before));
    json_put_string(json, "except_sha", candidates->except_sha);
    json_close_object(json);
    json_put_integer(json, "run_limit",
                     run_limit && run_limit < MOST_RUNS ? (int64_t)run_limit : MOST_RUNS);
}

/* Series that are likely to be found in the same past runs. */
static void put_suite(struct json_writer *json, const struct series_list *suite)
{
    const struct row *first = suite->rows[0];

    json_open_object(json, NULL);
    json_put_string(json, "host", first->host->label);
    json_put_string(json, "runner_label", first->host->runner_label);
    json_put_string(json, "benchmark_version", first->benchmark_version);
    series_list_put(json, "series", suite);
    json_close_object(json);
}

static void put_suites(struct json_writer *json, const struct rows *wanted)
{
    struct arena scratch = { 0 };
    struct map numbers = { 0 };
    struct series_list *suites = NULL;
    size_t count = 0;

    for (size_t i = 0; i < wanted->count; i++) {
        const struct row *row = &wanted->items[i];
        const char *key[] = { row->host->label, row->host->runner_label, row->benchmark_version,
                              row->run->workflow, row->source };
        size_t number = key_intern(&scratch, &numbers, key, COUNT_OF(key));

        series_list_add(
            &scratch, number < count ? &suites[number] : ARENA_PUSH(&scratch, suites, count), row);
    }
    json_open_array(json, "suites");
    for (size_t i = 0; i < count; i++)
        put_suite(json, &suites[i]);
    json_close_array(json);
    arena_release(&scratch);
}

bool store_read_baseline(struct store *store, struct arena *arena,
                         const struct baseline_query *query, struct rows *out, struct error *err)
{
    struct json_writer *request = request_start(arena, query->candidates.repo);

    put_candidates(request, arena, &query->candidates, query->run_limit);
    put_suites(request, query->wanted);
    json_put_strings(request, "workflows", &query->workflows);
    return read_rows(store, arena, "read_baseline", request, query->candidates.repo, out, err);
}

/* A pattern of text_matches in the syntax of LIKE. */
static const char *like_pattern(struct arena *arena, const char *pattern)
{
    struct buf like = { 0 };

    for (const char *at = pattern ? pattern : "*"; *at; at++) {
        if (*at == '*' || *at == '?') {
            buf_add_char(&like, *at == '*' ? '%' : '_');
            continue;
        }
        at += at[0] == '\\' && at[1];
        buf_add(&like, strchr("%_\\", *at) ? "\\" : "");
        buf_add_char(&like, *at);
    }
    return buf_finish(&like, arena);
}

bool store_read_history(struct store *store, struct arena *arena, const struct history_query *query,
                        struct rows *out, struct error *err)
{
    struct json_writer *request = request_start(arena, query->candidates.repo);

    put_candidates(request, arena, &query->candidates, query->run_limit);
    json_open_object(request, "like");
    json_put_string(request, "source", like_pattern(arena, query->source));
    json_put_string(request, "scenario", like_pattern(arena, query->scenario));
    json_put_string(request, "runtime", like_pattern(arena, query->runtime));
    json_put_string(request, "metric", like_pattern(arena, query->metric));
    json_put_string(request, "host", like_pattern(arena, query->host));
    /* A plain name is found by index, where a pattern is tried on every series. */
    if (query->scenario && !strpbrk(query->scenario, "*?\\"))
        json_put_string(request, "exact_scenario", query->scenario);
    json_close_object(request);
    json_put_bool(request, "directed_only", query->directed_only);
    json_put_bool(request, "with_meta", query->with_meta);
    return read_rows(store, arena, "read_history", request, query->candidates.repo, out, err);
}

static struct commits commits_in(struct arena *arena, const cJSON *reply)
{
    struct commits commits = { 0 };

    JSON_EACH (item, json_array(reply, "commits"))
        *ARENA_PUSH(arena, commits.items, commits.count) = (struct commit){
            .sha = text_or(json_string(item, "sha"), ""),
            .parents = reply_strings(arena, item, "parents"),
            .tree = json_string(item, "tree"),
            .subject = json_string(item, "subject"),
            .committed_at = json_integer(item, "committed_at", 0),
            .merged_pr = (int)json_integer(item, "merged_pr", 0),
        };
    return commits;
}

bool store_read_ancestors(struct store *store, struct arena *arena, const char *repo,
                          const char *sha, size_t limit, struct commits *out, struct error *err)
{
    struct json_writer *request = request_start(arena, repo);
    const cJSON *reply;

    json_put_string(request, "sha", sha);
    json_put_integer(request, "limit", limit < INT32_MAX ? (int64_t)limit : INT32_MAX);
    if (!request_send(store, arena, "read_ancestors", request, "commits", &reply, err))
        return false;
    *out = commits_in(arena, reply);
    return true;
}

bool store_read_commits(struct store *store, struct arena *arena, const char *repo,
                        const struct strings *shas, struct commits *out, struct error *err)
{
    struct json_writer *request = request_start(arena, repo);
    const cJSON *reply;

    json_put_strings(request, "shas", shas);
    if (!request_send(store, arena, "describe_commits", request, "commits", &reply, err))
        return false;
    *out = commits_in(arena, reply);
    return true;
}
