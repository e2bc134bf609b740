#include "base/row_exact.h"

#include <limits.h>
#include <math.h>

#include "base/row_fields.h"
#include "base/timestamp.h"

struct draft {
    struct arena *arena;
    const cJSON *object;
    const struct row *previous; /* zeroed for the first row */
    struct row row;
    struct provenance run;
    struct host host;
};

static bool is_count(double value, double limit)
{
    return value >= 0 && value <= limit && value == floor(value);
}

static bool read_samples(struct draft *draft, struct error *err)
{
    struct numbers values;
    struct numbers groups;
    size_t total = 0;

    if (!json_need_numbers(draft->arena, draft->object, "samples", &values, err) ||
        !json_need_numbers(draft->arena, draft->object, "launch_sizes", &groups, err))
        return false;

    size_t *sizes = ARENA_ARRAY(draft->arena, size_t, groups.count);

    for (size_t i = 0; i < groups.count; i++) {
        sizes[i] = is_count(groups.values[i], (double)values.count) ? (size_t)groups.values[i]
                                                                    : values.count + 1;
        total += sizes[i];
    }
    draft->row.samples = (struct samples){ values.values, values.count, sizes, groups.count };
    return !groups.count || total == values.count ||
           error_set(err, ERROR_INPUT, "field \"launch_sizes\" does not count the samples");
}

static void read_file(struct draft *draft, const cJSON *meta)
{
    const char *name = json_string(meta, "report_file");
    const char *sha256 = json_string(meta, "report_sha256");
    const struct report_file *last = draft->previous->file;

    if (last && text_equal(last->name, name) && text_equal(last->sha256, sha256)) {
        draft->row.file = last;
    } else if (name || sha256) {
        struct report_file file = { arena_strdup(draft->arena, name),
                                    arena_strdup(draft->arena, sha256) };

        draft->row.file = arena_copy(draft->arena, &file, 1, sizeof file);
    }
}

static void read_meta(struct draft *draft, const cJSON *meta)
{
    struct buf text = { 0 };
    struct json_writer json = { .out = &text };
    const char *last = draft->previous->meta;

    json_open_object(&json, NULL);
    JSON_EACH (member, meta)
        if (!text_equal(member->string, "report_file") &&
            !text_equal(member->string, "report_sha256"))
            json_put_item(&json, member->string, member);
    json_close_object(&json);
    if (!text_equal(text.data, "{}"))
        draft->row.meta =
            text_equal(text.data, last) ? last : arena_strdup(draft->arena, text.data);
    buf_release(&text);
    read_file(draft, meta);
}

/* False for a value of the wrong type. The texts of the run and the host are copied later. */
static bool read_field(struct draft *draft, const struct row_field *field, const cJSON *item)
{
    void *owners[] = { [IN_ROW] = &draft->row, [IN_RUN] = &draft->run, [IN_HOST] = &draft->host };
    void *place = (char *)owners[field->owner] + field->offset;
    const char *text = cJSON_GetStringValue(item);
    double number = cJSON_GetNumberValue(item);

    switch (field->type) {
    case FIELD_TEXT:
        *(const char **)place = field->owner == IN_ROW ? arena_strdup(draft->arena, text) : text;
        return text;
    case FIELD_FLAG:
        *(bool *)place = cJSON_IsTrue(item);
        return cJSON_IsBool(item);
    case FIELD_INT:
        *(int *)place = is_count(number, INT_MAX) ? (int)number : -1;
        return *(int *)place >= 0;
    case FIELD_COUNT:
        *(int64_t *)place = is_count(number, 0x1p62) ? (int64_t)number : -1;
        return *(int64_t *)place >= 0;
    case FIELD_TIME:
        return text && timestamp_parse(text, place);
    case FIELD_REAL:
        *(double *)place = number;
        return isfinite(number);
    case FIELD_BETTER:
        return text && better_parse(text, place);
    case FIELD_META:
        read_meta(draft, item);
        return cJSON_IsObject(item);
    default:
        return true;
    }
}

static bool need_texts(const cJSON *object, const char *const *keys, size_t count,
                       struct error *err)
{
    const char *text;

    for (size_t i = 0; i < count; i++)
        if (!json_need_string(object, keys[i], &text, err))
            return false;
    return true;
}

static bool check_context(const cJSON *object, struct error *err)
{
    static const char *const texts[] = { "repo", "run_id", "run_at", "host" };
    double number;

    return need_texts(object, texts, COUNT_OF(texts), err) &&
           json_need_number(object, "run_attempt", &number, err);
}

static bool check_measurement(const cJSON *object, struct error *err)
{
    static const char *const texts[] = { "source", "name", "scenario", "runtime", "metric" };
    double number;

    return need_texts(object, texts, COUNT_OF(texts), err) &&
           json_need_number(object, "value", &number, err);
}

static bool read_fields(struct draft *draft, struct error *err)
{
    JSON_EACH (member, draft->object) {
        const struct row_field *field = row_field_named(member->string);

        if (field && !cJSON_IsNull(member) && !read_field(draft, field, member))
            return error_set(err, ERROR_INPUT, "field \"%s\" has a value of the wrong kind",
                             field->name);
    }
    return true;
}

static bool read_with_context(struct draft *draft, struct error *err)
{
    if (!check_context(draft->object, err) || !read_fields(draft, err))
        return false;
    draft->row.run = provenance_keep(draft->arena, &draft->run, draft->previous->run);
    draft->row.host = host_keep(draft->arena, &draft->host, draft->previous->host);
    return true;
}

static const struct row none;

bool rows_add_exact(struct arena *arena, struct rows *rows, const cJSON *object, struct error *err)
{
    struct draft draft = { arena, object, rows->count ? &rows->items[rows->count - 1] : &none,
                           .row = { .stddev = NAN } };

    if (!check_measurement(object, err) || !read_with_context(&draft, err) ||
        !read_samples(&draft, err))
        return false;
    rows_add(arena, rows, &draft.row);
    return true;
}

bool row_read_context(struct arena *arena, const cJSON *object, struct row *out, struct error *err)
{
    struct draft draft = { arena, object, &none, .row = { .stddev = NAN } };

    if (!read_with_context(&draft, err))
        return false;
    *out = draft.row;
    return true;
}

bool row_read_in_context(struct arena *arena, const struct row *context, const cJSON *object,
                         struct row *out, struct error *err)
{
    struct draft draft = { arena, object, context, .row = *context };

    if (!context->run)
        return error_set(err, ERROR_INPUT, "a row comes before its run");
    if (!check_measurement(object, err) || !read_fields(&draft, err) || !read_samples(&draft, err))
        return false;
    *out = draft.row;
    return true;
}
