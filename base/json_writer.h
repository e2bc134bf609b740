/*
 * Writing JSON with exact numbers, which cJSON's printer does not give.
 * Start with `struct json_writer json = { .out = &buf }`. Each call takes the member's key, or
 * NULL inside an array and at the top. Top-level values are not separated: add the newline.
 */
#ifndef BASE_JSON_WRITER_H
#define BASE_JSON_WRITER_H

#include "base/buf.h"
#include "base/json.h"
#include "base/text.h"

struct json_writer {
    struct buf *out;
    bool indented;
    size_t depth;
    bool needs_comma;
};

void json_open_object(struct json_writer *json, const char *key);
void json_close_object(struct json_writer *json);
void json_open_array(struct json_writer *json, const char *key);
void json_close_array(struct json_writer *json);

/* A NULL text or item and a number that is not finite are written as null. */
void json_put_string(struct json_writer *json, const char *key, const char *text);
void json_put_number(struct json_writer *json, const char *key, double value);
void json_put_integer(struct json_writer *json, const char *key, int64_t value);
void json_put_bool(struct json_writer *json, const char *key, bool value);
void json_put_null(struct json_writer *json, const char *key);
void json_put_item(struct json_writer *json, const char *key, const cJSON *item);
void json_put_numbers(struct json_writer *json, const char *key, const double *values,
                      size_t count);
void json_put_strings(struct json_writer *json, const char *key, const struct strings *list);
/* `encoded` must be valid JSON already. */
void json_put_encoded(struct json_writer *json, const char *key, const char *encoded);

/* A tree as compact text; NULL for NULL. */
char *json_text(struct arena *arena, const cJSON *item);

#endif
