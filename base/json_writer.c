#include "base/json_writer.h"

#include <math.h>
#include <string.h>

#include "base/json_parse.h"
#include "base/number.h"
#include "base/utf8.h"

static size_t plain_run(const unsigned char *text)
{
    size_t length = 0;

    while (text[length] >= 0x20 && text[length] < 0x7F && text[length] != '"' &&
           text[length] != '\\' && text[length] != '#')
        length++;
    return length;
}

static const char *add_special(struct buf *out, const char *text)
{
    unsigned code_point = 0;
    size_t length = utf8_sequence(text, strnlen(text, 4), &code_point);
    /* JSON is printed to CI logs too, where these would be commands to the runner. */
    bool commands_runner = text_starts_with(text, "##[") || text_starts_with(text, "##vso[");

    if (length == 0)
        buf_add(out, "\\ufffd");
    else if (*text == '"' || *text == '\\' || *text == '\n')
        buf_add(out, *text == '"' ? "\\\"" : *text == '\\' ? "\\\\" : "\\n");
    else if (code_point < 0x20 || (code_point >= 0x7F && code_point < 0xA0) || commands_runner)
        buf_printf(out, "\\u%04x", code_point);
    else
        buf_add_bytes(out, text, length);
    return text + (length ? length : 1);
}

static void add_quoted(struct buf *out, const char *text)
{
    buf_add_char(out, '"');
    while (*text) {
        size_t plain = plain_run((const unsigned char *)text);

        buf_add_bytes(out, text, plain);
        text += plain;
        if (*text)
            text = add_special(out, text);
    }
    buf_add_char(out, '"');
}

static void start_line(struct json_writer *json)
{
    if (json->indented) {
        buf_add_char(json->out, '\n');
        buf_add_repeated(json->out, "  ", json->depth);
    }
}

static void start_value(struct json_writer *json, const char *key)
{
    if (json->depth) {
        if (json->needs_comma)
            buf_add_char(json->out, ',');
        start_line(json);
    }
    if (key) {
        add_quoted(json->out, key);
        buf_add(json->out, json->indented ? ": " : ":");
    }
    json->needs_comma = true;
}

static void open_container(struct json_writer *json, const char *key, char bracket)
{
    start_value(json, key);
    buf_add_char(json->out, bracket);
    json->depth++;
    json->needs_comma = false;
}

static void close_container(struct json_writer *json, char bracket)
{
    json->depth--;
    if (json->needs_comma)
        start_line(json);
    buf_add_char(json->out, bracket);
    json->needs_comma = true;
}

void json_open_object(struct json_writer *json, const char *key)
{
    open_container(json, key, '{');
}

void json_close_object(struct json_writer *json)
{
    close_container(json, '}');
}

void json_open_array(struct json_writer *json, const char *key)
{
    open_container(json, key, '[');
}

void json_close_array(struct json_writer *json)
{
    close_container(json, ']');
}

void json_put_encoded(struct json_writer *json, const char *key, const char *encoded)
{
    start_value(json, key);
    buf_add(json->out, encoded ? encoded : "null");
}

void json_put_null(struct json_writer *json, const char *key)
{
    json_put_encoded(json, key, NULL);
}

void json_put_bool(struct json_writer *json, const char *key, bool value)
{
    json_put_encoded(json, key, value ? "true" : "false");
}

void json_put_string(struct json_writer *json, const char *key, const char *text)
{
    start_value(json, key);
    if (text)
        add_quoted(json->out, text);
    else
        buf_add(json->out, "null");
}

void json_put_number(struct json_writer *json, const char *key, double value)
{
    start_value(json, key);
    if (isfinite(value))
        number_add(json->out, value);
    else
        buf_add(json->out, "null");
}

void json_put_integer(struct json_writer *json, const char *key, int64_t value)
{
    start_value(json, key);
    integer_add(json->out, value);
}

void json_put_numbers(struct json_writer *json, const char *key, const double *values, size_t count)
{
    bool indented = json->indented;

    json_open_array(json, key);
    json->indented = false;
    for (size_t i = 0; i < count; i++)
        json_put_number(json, NULL, values[i]);
    json_close_array(json);
    json->indented = indented;
}

void json_put_strings(struct json_writer *json, const char *key, const struct strings *list)
{
    json_open_array(json, key);
    for (size_t i = 0; i < list->count; i++)
        json_put_string(json, NULL, list->items[i]);
    json_close_array(json);
}

void json_put_item(struct json_writer *json, const char *key, const cJSON *item)
{
    bool is_object = cJSON_IsObject(item);

    if (is_object || cJSON_IsArray(item)) {
        open_container(json, key, is_object ? '{' : '[');
        JSON_EACH (member, item)
            json_put_item(json, is_object ? member->string : NULL, member);
        close_container(json, is_object ? '}' : ']');
    } else if (cJSON_IsRaw(item)) {
        struct arena scratch = { 0 };
        struct numbers numbers = json_deferred_numbers(&scratch, item);

        json_put_numbers(json, key, numbers.values, numbers.count);
        arena_release(&scratch);
    } else if (cJSON_IsNumber(item)) {
        json_put_number(json, key, item->valuedouble);
    } else if (cJSON_IsBool(item)) {
        json_put_bool(json, key, cJSON_IsTrue(item));
    } else {
        json_put_string(json, key, cJSON_GetStringValue(item));
    }
}

char *json_text(struct arena *arena, const cJSON *item)
{
    struct buf out = { 0 };
    struct json_writer json = { .out = &out };

    if (!item)
        return NULL;
    json_put_item(&json, NULL, item);
    return buf_finish(&out, arena);
}
