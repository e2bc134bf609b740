/* Reading JSON: the one front end to cJSON, and typed access to the tree. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include <stdint.h>

#include <cjson/cJSON.h>

#include "base/error.h"

/* One whole document, which lives as long as the arena. An error gives line and column. */
bool json_parse(struct arena *arena, const char *text, size_t length, const cJSON **root,
                struct error *err);

/* Optional members. `object` may be NULL; a member of another type counts as absent. */
const cJSON *json_member(const cJSON *object, const char *key);
const cJSON *json_object(const cJSON *object, const char *key);
const cJSON *json_array(const cJSON *object, const char *key);
const char *json_string(const cJSON *object, const char *key);
/* NaN when absent or not finite. */
double json_number(const cJSON *object, const char *key);
int64_t json_integer(const cJSON *object, const char *key, int64_t fallback);
bool json_is_true(const cJSON *object, const char *key);

/* Required members: an ERROR_INPUT names the field and what is wrong with it. */
bool json_need_object(const cJSON *object, const char *key, const cJSON **out, struct error *err);
bool json_need_array(const cJSON *object, const char *key, const cJSON **out, struct error *err);
bool json_need_string(const cJSON *object, const char *key, const char **out, struct error *err);
bool json_need_number(const cJSON *object, const char *key, double *out, struct error *err);

struct numbers {
    double *values;
    size_t count;
};

/* A member that is an array of finite numbers. One that is absent or null has no values. */
bool json_need_numbers(struct arena *arena, const cJSON *object, const char *key,
                       struct numbers *out, struct error *err);
bool json_need_item_numbers(struct arena *arena, const cJSON *list, struct numbers *out,
                            struct error *err);

/* Walks an array or object, which may be NULL. */
#define JSON_EACH(item, parent)                                                                    \
    for (const cJSON *(item) = json_first(parent); (item); (item) = (item)->next)
const cJSON *json_first(const cJSON *parent);

#endif
