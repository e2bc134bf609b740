#include "store/regressions.h"

#include "base/timestamp.h"
#include "store/request.h"

enum column_type { TEXT, TEXTS, NUMBER, COUNT, TIME, FLAG };

struct column {
    const char *name;
    enum column_type type;
    size_t offset;
};

/* clang-format off */
#define COLUMN(type, field) { #field, type, offsetof(struct regression, field) }

static const struct column columns[] = {
    COLUMN(COUNT, id), COLUMN(TEXT, branch), COLUMN(TEXT, source), COLUMN(TEXT, scenario),
    COLUMN(TEXT, name), COLUMN(TEXT, runtime), COLUMN(TEXT, metric), COLUMN(TEXT, unit),
    COLUMN(TEXT, benchmark_version), COLUMN(TEXT, host), COLUMN(TEXTS, members),
    COLUMN(COUNT, suite_size), COLUMN(NUMBER, before), COLUMN(NUMBER, after), COLUMN(NUMBER, ratio),
    COLUMN(NUMBER, ci_low), COLUMN(NUMBER, ci_high), COLUMN(NUMBER, size),
    COLUMN(NUMBER, share_left), COLUMN(TEXT, note), COLUMN(TEXT, sha), COLUMN(TEXT, subject),
    COLUMN(COUNT, pr), COLUMN(TEXT, run_id), COLUMN(TEXT, run_url), COLUMN(TIME, began_at),
    COLUMN(TEXT, from_sha), COLUMN(TEXT, to_sha), COLUMN(TIME, ended_at), COLUMN(COUNT, commits),
    COLUMN(FLAG, blames_pr), COLUMN(TEXT, bisection), COLUMN(TIME, bisected_at),
    COLUMN(TIME, detected_at),
    COLUMN(FLAG, is_set_by_hand), COLUMN(TEXT, state_by), COLUMN(TEXT, reason),
    COLUMN(TIME, state_at), COLUMN(COUNT, acceptance_id), COLUMN(TEXT, fixed_sha),
    COLUMN(TIME, fixed_at), COLUMN(TIME, commented_at), COLUMN(TIME, notified_at),
};
/* clang-format on */

static void read_column(struct arena *arena, const cJSON *item, const struct column *column,
                        void *field)
{
    switch (column->type) {
    case TEXT:
        *(const char **)field = json_string(item, column->name);
        break;
    case TEXTS:
        *(struct strings *)field = reply_strings(arena, item, column->name);
        break;
    case NUMBER:
        *(double *)field = json_number(item, column->name);
        break;
    case COUNT:
        *(int64_t *)field = json_integer(item, column->name, 0);
        break;
    case TIME:
        if (!timestamp_parse(text_or(json_string(item, column->name), ""), field))
            *(int64_t *)field = 0;
        break;
    case FLAG:
        *(bool *)field = json_is_true(item, column->name);
        break;
    }
}

static void put_column(struct arena *arena, struct json_writer *json, const struct column *column,
                       const void *field)
{
    switch (column->type) {
    case TEXT:
        json_put_string(json, column->name, *(const char *const *)field);
        break;
    case TEXTS:
        json_put_strings(json, column->name, field);
        break;
    case NUMBER:
        json_put_number(json, column->name, *(const double *)field);
        break;
    case COUNT:
        request_put_count(json, column->name, *(const int64_t *)field);
        break;
    case TIME:
        json_put_string(json, column->name, timestamp_text(arena, *(const int64_t *)field));
        break;
    case FLAG:
        json_put_bool(json, column->name, *(const bool *)field);
        break;
    }
}

bool store_read_regressions(struct store *store, struct arena *arena, const char *repo,
                            struct regressions *out, struct error *err)
{
    const cJSON *reply;

    if (!request_send(store, arena, "read_regressions", request_start(arena, repo), "revision",
                      &reply, err))
        return false;
    *out = (struct regressions){ .revision = json_integer(reply, "revision", 0) };
    JSON_EACH (item, json_array(reply, "regressions")) {
        struct regression *one = ARENA_PUSH(arena, out->items, out->count);

        for (size_t i = 0; i < COUNT_OF(columns); i++)
            read_column(arena, item, &columns[i], (char *)one + columns[i].offset);
        if (!regression_kind_parse(json_string(item, "kind"), &one->kind) ||
            !regression_state_parse(json_string(item, "state"), &one->state))
            return error_set(err, ERROR_SERVICE, "regression %lld has an unknown kind or state",
                             (long long)one->id);
    }
    return true;
}

static void put_regression(struct arena *arena, struct json_writer *json,
                           const struct regression *one)
{
    json_open_object(json, NULL);
    json_put_string(json, "kind", regression_kind_name(one->kind));
    json_put_string(json, "state", regression_state_name(one->state));
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        put_column(arena, json, &columns[i], (const char *)one + columns[i].offset);
    json_close_object(json);
}

bool store_keep_regressions(struct store *store, const char *repo, const struct regressions *all,
                            bool *is_kept, struct error *err)
{
    struct arena scratch = { 0 };
    struct json_writer *request = request_start(&scratch, repo);
    const cJSON *reply = NULL;

    json_put_integer(request, "revision", all->revision);
    json_open_array(request, "regressions");
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].is_changed)
            put_regression(&scratch, request, &all->items[i]);
    json_close_array(request);

    bool ok = request_send(store, &scratch, "keep_regressions", request, "kept", &reply, err);

    *is_kept = json_is_true(reply, "kept");
    arena_release(&scratch);
    return ok;
}

bool store_set_regression_state(struct store *store, const char *repo,
                                const struct regression *decided, struct error *err)
{
    struct arena scratch = { 0 };
    struct json_writer *request = request_start(&scratch, repo);
    const cJSON *reply;

    json_put_integer(request, "id", decided->id);
    json_put_string(request, "state", regression_state_name(decided->state));
    json_put_string(request, "who", decided->state_by);
    json_put_string(request, "reason", decided->reason);

    bool ok = request_send(store, &scratch, "set_regression_state", request, "id", &reply, err);

    arena_release(&scratch);
    return ok;
}

static struct json_writer *announcement_request(struct arena *arena, const char *repo,
                                                enum channel channel,
                                                const struct regressions *regressions)
{
    struct json_writer *request = request_start(arena, repo);

    json_put_string(request, "channel", channel == CHANNEL_COMMENT ? "comment" : "webhook");
    json_open_array(request, "ids");
    for (size_t i = 0; i < regressions->count; i++)
        json_put_integer(request, NULL, regressions->items[i].id);
    json_close_array(request);
    return request;
}

static bool lists_id(const cJSON *ids, int64_t id)
{
    JSON_EACH (item, ids)
        if (item->valuedouble == (double)id)
            return true;
    return false;
}

bool store_claim_announcements(struct store *store, const char *repo, enum channel channel,
                               struct regressions *due, struct error *err)
{
    struct arena scratch = { 0 };
    const cJSON *reply = NULL;
    bool ok = request_send(store, &scratch, "claim_announcements",
                           announcement_request(&scratch, repo, channel, due), "ids", &reply, err);
    size_t count = 0;

    for (size_t i = 0; i < due->count; i++)
        if (lists_id(json_array(reply, "ids"), due->items[i].id))
            due->items[count++] = due->items[i];
    due->count = count;
    arena_release(&scratch);
    return ok;
}

bool store_settle_announcements(struct store *store, const char *repo, enum channel channel,
                                const struct regressions *claimed, bool delivered,
                                struct error *err)
{
    struct arena scratch = { 0 };
    struct json_writer *request = announcement_request(&scratch, repo, channel, claimed);
    const cJSON *reply;

    json_put_bool(request, "delivered", delivered);

    bool ok = request_send(store, &scratch, "settle_announcements", request, "ids", &reply, err);

    arena_release(&scratch);
    return ok;
}
