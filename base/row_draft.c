#include "base/row_draft.h"

#include <limits.h>
#include <math.h>

#include "base/timestamp.h"

static void *place_of(struct row_draft *draft, const struct row_field *field)
{
    void *owners[] = { [IN_ROW] = &draft->row, [IN_RUN] = &draft->run, [IN_HOST] = &draft->host };

    return (char *)owners[field->owner] + field->offset;
}

static bool is_count(double value, double limit)
{
    return value >= 0 && value <= limit && value == floor(value);
}

bool row_draft_set_text(struct row_draft *draft, const struct row_field *field, const char *text)
{
    void *place = place_of(draft, field);

    if (!text)
        return false;
    if (field->type == FIELD_TIME)
        return timestamp_parse(text, place);
    if (field->type == FIELD_BETTER)
        return better_parse(text, place);
    if (field->type == FIELD_TEXT)
        *(const char **)place = text;
    return field->type == FIELD_TEXT;
}

bool row_draft_set_number(struct row_draft *draft, const struct row_field *field, double number)
{
    void *place = place_of(draft, field);

    if (field->type == FIELD_REAL && isfinite(number))
        *(double *)place = number;
    else if (field->type == FIELD_FLAG)
        *(bool *)place = number != 0;
    else if (field->type == FIELD_INT && is_count(number, INT_MAX))
        *(int *)place = (int)number;
    else if ((field->type == FIELD_COUNT && is_count(number, 0x1p62)) ||
             (field->type == FIELD_TIME && fabs(number) <= 0x1p62))
        *(int64_t *)place = (int64_t)number;
    else
        return false;
    return true;
}

static bool set_value(struct row_draft *draft, const struct row_field *field, const cJSON *item)
{
    if (field->type == FIELD_META) {
        draft->meta = item;
        return cJSON_IsObject(item);
    }
    if (field->type == FIELD_FLAG)
        return cJSON_IsBool(item) && row_draft_set_number(draft, field, cJSON_IsTrue(item));
    return cJSON_IsNumber(item) ? row_draft_set_number(draft, field, item->valuedouble)
                                : row_draft_set_text(draft, field, cJSON_GetStringValue(item));
}

bool row_draft_set_json(struct arena *arena, struct row_draft *draft, const struct row_field *field,
                        const cJSON *item, struct error *err)
{
    if (field->type == FIELD_SAMPLES)
        return json_need_item_numbers(arena, item, &draft->samples, err);
    if (field->type == FIELD_LAUNCH_SIZES)
        return json_need_item_numbers(arena, item, &draft->launch_sizes, err);
    return cJSON_IsNull(item) || set_value(draft, field, item) ||
           error_set(err, ERROR_INPUT, "field \"%s\" has a value of the wrong kind", field->name);
}

bool row_draft_set_record(struct row_draft *draft, enum field_owner owner, const cJSON *record)
{
    ROW_EACH_FIELD (field) {
        const cJSON *item = field->owner == owner ? json_member(record, field->member) : NULL;

        if (item && !cJSON_IsNull(item) && !set_value(draft, field, item))
            return false;
    }
    return true;
}

bool row_draft_group_samples(struct arena *arena, struct row_draft *draft, struct error *err)
{
    size_t count = draft->samples.count;
    struct numbers launches = draft->launch_sizes;
    size_t *sizes = ARENA_ARRAY(arena, size_t, launches.count);
    size_t total = 0;

    for (size_t i = 0; i < launches.count; i++) {
        double size = launches.values[i];

        sizes[i] = is_count(size, (double)count) ? (size_t)size : count + 1;
        total += sizes[i];
    }
    draft->row.samples = (struct samples){ draft->samples.values, count, sizes, launches.count };
    return !launches.count || total == count ||
           error_set(err, ERROR_INPUT, "field \"launch_sizes\" does not add up to the %zu samples",
                     count);
}

const struct report_file *report_file_of_meta(struct arena *arena, const cJSON *meta,
                                              const struct report_file *last)
{
    struct report_file file = { json_string(meta, REPORT_NAME_KEY),
                                json_string(meta, REPORT_SHA256_KEY) };

    if (!file.name && !file.sha256)
        return NULL;
    if (last && text_equal(last->name, file.name) && text_equal(last->sha256, file.sha256))
        return last;
    file = (struct report_file){ arena_strdup(arena, file.name), arena_strdup(arena, file.sha256) };
    return arena_copy(arena, &file, 1, sizeof file);
}

bool report_file_has_key(const char *key)
{
    return text_equal(key, REPORT_NAME_KEY) || text_equal(key, REPORT_SHA256_KEY);
}

void row_meta_open(struct json_writer *json, const cJSON *meta)
{
    json_open_object(json, NULL);
    JSON_EACH (member, meta)
        if (!report_file_has_key(member->string))
            json_put_item(json, member->string, member);
}

const char *row_meta_close(struct arena *arena, struct json_writer *json, const char *last)
{
    json_close_object(json);

    const char *text = json->out->data;

    if (!text_equal(text, last))
        last = text_equal(text, "{}") ? NULL : arena_strdup(arena, text);
    buf_release(json->out);
    return last;
}
