/* github-action-benchmark's data.js: suites of entries, each of which is a run on one commit. */
#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "base/key.h"
#include "base/number.h"
#include "base/sha256.h"
#include "base/timestamp.h"
#include "ingester/format.h"
#include "ingester/formats/action_tools.h"

/* The end of the year 9999, in the milliseconds that dates are given in. */
#define LATEST_DATE INT64_C(253402300799999)

static bool recognises(const cJSON *document)
{
    const cJSON *first_entry = json_first(json_first(json_object(document, "entries")));

    return (json_member(document, "lastUpdate") &&
            (json_member(document, "repoUrl") || json_object(document, "entries"))) ||
           json_member(first_entry, "benches");
}

/* "owner/name" from "https://host/owner/name". */
static const char *repo_of(const char *url)
{
    const char *host = strstr(text_or(url, ""), "://");
    const char *path = host ? strchr(host + strlen("://"), '/') : NULL;

    return path && path[1] ? path + 1 : NULL;
}

/* A pull request's entry links to ".../pull/N/commits/SHA". */
static int pull_request_of(struct arena *arena, const char *url)
{
    struct strings parts = text_split(arena, text_or(url, ""), '/');
    int64_t number = 0;

    return parts.count >= 4 && text_equal(parts.items[parts.count - 4], "pull") &&
                   integer_parse(parts.items[parts.count - 3], &number) && number > 0 &&
                   number <= INT_MAX
               ? (int)number
               : 0;
}

static void read_commit(struct reader *reader, const cJSON *described)
{
    const char *message = text_or(json_string(described, "message"), "");
    struct commit commit = {
        .sha = reader->run.sha,
        .tree = json_string(described, "tree_id"),
        .subject = arena_strndup(reader->scratch, message, strcspn(message, "\r\n")),
    };

    if (!timestamp_parse(text_or(json_string(described, "timestamp"), ""), &commit.committed_at))
        commit.committed_at = reader->run.run_at;
    reader_commit(reader, &commit);
}

static bool read_entry(struct reader *reader, const char *suite, const cJSON *entry,
                       struct error *err)
{
    struct provenance *run = &reader->run;
    const cJSON *commit = NULL;
    const cJSON *results = NULL;
    int64_t date = json_integer(entry, "date", 0);

    if (!json_need_object(entry, "commit", &commit, err) ||
        !json_need_string(commit, "id", &run->sha, err) ||
        !json_need_array(entry, "benches", &results, err))
        return false;
    if (date <= 0 || date > LATEST_DATE)
        return error_set(err, ERROR_INPUT, "field \"date\" is not a time in milliseconds");
    /* Nothing in the id depends on the entry's position, since the oldest are trimmed over time. */
    run->run_id = arena_printf(reader->scratch, "import-%" PRId64 "-%08" PRIx32, date,
                               (uint32_t)(hash_text(suite) ^ hash_text(run->sha)));
    run->run_attempt = 1;
    run->run_at = date * 1000;
    run->pr = pull_request_of(reader->scratch, json_string(commit, "url"));
    /* The action records no run, so the commit's page is the nearest that an entry has. */
    run->run_url = text_or(json_string(commit, "url"), NULL);
    run->event = run->pr ? "pull_request" : "push";
    /* A pull request's entry has its title and last update in place of the commit's own. */
    if (!run->pr)
        read_commit(reader, commit);
    return action_read_results(reader, json_string(entry, "tool"), results, err);
}

/* Marks each suite that has a benchmark of the same tool and name as another suite has. */
static bool *find_overlaps(struct arena *arena, const cJSON *suites)
{
    bool *overlaps = ARENA_ARRAY(arena, bool, (size_t)cJSON_GetArraySize(suites));
    struct map owners = { 0 };
    size_t index = 0;

    JSON_EACH (suite, suites) {
        JSON_EACH (entry, suite) {
            JSON_EACH (result, json_array(entry, "benches")) {
                const char *key =
                    ARENA_KEY(arena, json_string(entry, "tool"), json_string(result, "name"));
                size_t owner = index;

                if (!map_get(&owners, key, &owner))
                    map_put(arena, &owners, key, index);
                else if (owner != index)
                    overlaps[owner] = overlaps[index] = true;
            }
        }
        index++;
    }
    return overlaps;
}

/* A job that is run again, or a merge of the history's branch, can add the same entry twice. */
static bool is_repeat(struct arena *arena, struct map *seen, const cJSON *entry)
{
    struct arena scratch = { 0 };
    const cJSON *commit = json_object(entry, "commit");
    const char *content =
        ARENA_KEY(&scratch, json_string(commit, "id"), json_string(commit, "url"),
                  json_string(entry, "tool"), json_text(&scratch, json_member(entry, "benches")));
    size_t known = seen->count;
    bool is_known =
        map_intern(arena, seen, sha256_text(&scratch, content, strlen(content))) < known;

    arena_release(&scratch);
    return is_known;
}

static bool read_suite(struct reader *reader, const cJSON *suite, bool overlaps, struct error *err)
{
    struct map seen = { 0 };
    size_t position = 0;

    reader->run.workflow = suite->string;
    reader->run.variant = overlaps ? suite->string : NULL;
    reader->runtime = overlaps ? arena_printf(reader->scratch, "default@%s", suite->string) : NULL;
    if (overlaps)
        reader_warn(reader,
                    "suite \"%s\" shares benchmark names with another; to continue its series, "
                    "ingest with --variant \"%s\"",
                    suite->string, suite->string);
    JSON_EACH (entry, suite) {
        position++;
        if (!is_repeat(reader->scratch, &seen, entry) &&
            !read_entry(reader, suite->string, entry, err))
            return error_wrap(err, "suite \"%s\": entry %zu", suite->string, position);
    }
    if (seen.count < position)
        reader_warn(reader, "suite \"%s\": left out %zu repeat%s of an earlier entry",
                    suite->string, position - seen.count, text_plural(position - seen.count));
    return true;
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    const cJSON *suites = NULL;

    if (!json_need_object(document, "entries", &suites, err))
        return false;

    const bool *overlaps = find_overlaps(reader->scratch, suites);

    reader->run.repo = repo_of(json_string(document, "repoUrl"));
    JSON_EACH (suite, suites)
        if (!read_suite(reader, suite, *overlaps++, err))
            return false;
    return true;
}

const struct format action_history_format = {
    .name = "github-action-benchmark-history",
    .title = "github-action-benchmark history",
    .command = "git show origin/gh-pages:dev/bench/data.js > data.js",
    .recognises_json = recognises,
    .parse_json = parse,
};
