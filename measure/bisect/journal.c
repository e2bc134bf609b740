#include "measure/bisect/journal.h"

#include <math.h>

#include "base/file.h"
#include "base/json_writer.h"

static void put_slowdown(struct json_writer *json, const char *key,
                         const struct worsening *slowdown)
{
    json_open_object(json, key);
    json_put_number(json, "size", slowdown->size);
    json_put_number(json, "margin", slowdown->margin);
    json_put_integer(json, "rounds", (int64_t)slowdown->rounds);
    json_put_number(json, "base", slowdown->base);
    json_put_number(json, "head", slowdown->head);
    json_close_object(json);
}

static struct worsening read_slowdown(const cJSON *object)
{
    double margin = json_number(object, "margin");

    return (struct worsening){ json_number(object, "size"), isnan(margin) ? INFINITY : margin,
                               (size_t)json_integer(object, "rounds", 0),
                               json_number(object, "base"), json_number(object, "head") };
}

static void put_series(struct json_writer *json, const struct row *row)
{
    json_open_object(json, "series");
    json_put_string(json, "source", row->source);
    json_put_string(json, "name", row->name);
    json_put_string(json, "scenario", row->scenario);
    json_put_string(json, "runtime", row->runtime);
    json_put_string(json, "metric", row->metric);
    json_put_string(json, "unit", row->unit);
    json_put_string(json, "better", better_name(row->better));
    json_put_string(json, "host", row->host->label);
    json_put_string(json, "meta", row->meta);
    json_close_object(json);
}

static bool read_series(struct arena *arena, const cJSON *object, struct row *row,
                        struct error *err)
{
    struct host *host = ARENA_NEW(arena, struct host);

    host->label = json_string(object, "host");
    *row = (struct row){ .run = ARENA_NEW(arena, struct provenance),
                         .host = host,
                         .meta = json_string(object, "meta") };
    better_parse(json_string(object, "better"), &row->better);
    return json_need_string(object, "source", &row->source, err) &&
           json_need_string(object, "name", &row->name, err) &&
           json_need_string(object, "scenario", &row->scenario, err) &&
           json_need_string(object, "runtime", &row->runtime, err) &&
           json_need_string(object, "metric", &row->metric, err) &&
           json_need_string(object, "unit", &row->unit, err);
}

static void put_log(struct json_writer *json, const struct search_log *log)
{
    json_open_array(json, "steps");
    for (size_t i = 0; i < log->step_count; i++) {
        json_open_object(json, NULL);
        json_put_string(json, "base", log->steps[i].question.base);
        json_put_string(json, "head", log->steps[i].question.head);
        json_put_bool(json, "confirms", log->steps[i].question.confirms);
        put_slowdown(json, "slowdown", &log->steps[i].slowdown);
        json_close_object(json);
    }
    json_close_array(json);
    json_open_object(json, "broken");
    for (size_t i = 0; i < log->broken_count; i++)
        json_put_string(json, log->broken[i].sha, log->broken[i].reason);
    json_close_object(json);
}

static struct search_log read_log(struct arena *arena, const cJSON *root)
{
    struct search_log log = { 0 };

    JSON_EACH (step, json_array(root, "steps"))
        *ARENA_PUSH(arena, log.steps, log.step_count) = (struct step){
            { json_string(step, "base"), json_string(step, "head"), json_is_true(step, "confirms"),
              NAN },
            read_slowdown(json_object(step, "slowdown")),
        };
    JSON_EACH (broken, json_object(root, "broken"))
        *ARENA_PUSH(arena, log.broken, log.broken_count) =
            (struct broken_commit){ broken->string, text_or(cJSON_GetStringValue(broken), "") };
    return log;
}

struct journal journal_read(struct arena *arena, const char *path)
{
    struct journal journal = { .path = path };
    struct row *series = ARENA_NEW(arena, struct row);
    struct error unread = { 0 };
    struct bytes text;
    const cJSON *root;

    if (file_read(arena, path, &text, &unread) &&
        json_parse(arena, text.data, text.size, &root, &unread) &&
        read_series(arena, json_object(root, "series"), series, &unread))
        journal =
            (struct journal){ path, json_string(root, "suite"), series,
                              read_slowdown(json_object(root, "total")), read_log(arena, root) };
    error_clear(&unread);
    return journal;
}

bool journal_write(const struct journal *journal, struct error *err)
{
    struct buf text = { 0 };
    struct json_writer json = { .out = &text };

    json_open_object(&json, NULL);
    json_put_string(&json, "suite", journal->suite);
    put_series(&json, journal->series);
    put_slowdown(&json, "total", &journal->total);
    put_log(&json, &journal->log);
    json_close_object(&json);

    bool ok = file_write(journal->path, text.data, text.length, err);

    buf_release(&text);
    return ok;
}
