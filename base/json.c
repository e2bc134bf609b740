#include "base/json.h"

#include <math.h>

#include "base/json_parse.h"
#include "base/text.h"

const cJSON *json_member(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const cJSON *json_object(const cJSON *object, const char *key)
{
    const cJSON *item = json_member(object, key);

    return cJSON_IsObject(item) ? item : NULL;
}

const cJSON *json_array(const cJSON *object, const char *key)
{
    const cJSON *item = json_member(object, key);

    return cJSON_IsArray(item) ? item : NULL;
}

const char *json_string(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(json_member(object, key));
}

double json_number(const cJSON *object, const char *key)
{
    double value = cJSON_GetNumberValue(json_member(object, key));

    return isfinite(value) ? value : NAN;
}

int64_t json_integer(const cJSON *object, const char *key, int64_t fallback)
{
    double value = json_number(object, key);

    return fabs(value) < 0x1p63 ? (int64_t)value : fallback;
}

bool json_is_true(const cJSON *object, const char *key)
{
    return cJSON_IsTrue(json_member(object, key));
}

static bool refuse(const cJSON *object, const char *key, const char *expected, struct error *err)
{
    if (!json_member(object, key))
        return error_set(err, ERROR_INPUT, "field \"%s\" is missing", key);
    return error_set(err, ERROR_INPUT, "field \"%s\" is not %s", key, expected);
}

bool json_need_object(const cJSON *object, const char *key, const cJSON **out, struct error *err)
{
    *out = json_object(object, key);
    return *out || refuse(object, key, "an object", err);
}

bool json_need_array(const cJSON *object, const char *key, const cJSON **out, struct error *err)
{
    *out = json_array(object, key);
    return *out || refuse(object, key, "an array", err);
}

bool json_need_string(const cJSON *object, const char *key, const char **out, struct error *err)
{
    *out = json_string(object, key);
    return *out || refuse(object, key, "a string", err);
}

bool json_need_number(const cJSON *object, const char *key, double *out, struct error *err)
{
    *out = json_number(object, key);
    return !isnan(*out) || refuse(object, key, "a finite number", err);
}

bool json_need_numbers(struct arena *arena, const cJSON *object, const char *key,
                       struct numbers *out, struct error *err)
{
    return json_need_item_numbers(arena, json_member(object, key), out, err);
}

bool json_need_item_numbers(struct arena *arena, const cJSON *list, struct numbers *out,
                            struct error *err)
{
    const char *key = list ? text_or(list->string, "") : "";

    *out = (struct numbers){ 0 };
    if (cJSON_IsRaw(list)) {
        *out = json_deferred_numbers(arena, list);
    } else if (cJSON_IsArray(list)) {
        out->values = ARENA_ARRAY(arena, double, (size_t)cJSON_GetArraySize(list));
        JSON_EACH (item, list)
            out->values[out->count++] = cJSON_GetNumberValue(item);
    } else if (list && !cJSON_IsNull(list)) {
        return error_set(err, ERROR_INPUT, "field \"%s\" is not an array", key);
    }
    for (size_t i = 0; i < out->count; i++)
        if (!isfinite(out->values[i]))
            return error_set(err, ERROR_INPUT, "item %zu of field \"%s\" is not a finite number",
                             i + 1, key);
    return true;
}

const cJSON *json_first(const cJSON *parent)
{
    return parent ? parent->child : NULL;
}
