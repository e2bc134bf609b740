#include "store/series_list.h"

#include <string.h>

#include "base/key.h"
#include "base/number.h"

enum { PUNCTUATION_BYTES = 8 };

size_t series_list_add(struct arena *arena, struct series_list *list, const struct row *row)
{
    *ARENA_PUSH(arena, list->rows, list->count) = row;
    list->bytes += strlen(row->name) + strlen(row->scenario) + PUNCTUATION_BYTES;
    return list->count;
}

static bool same_kind(const struct row *a, const struct row *b)
{
    return text_equal(a->metric, b->metric) && text_equal(a->runtime, b->runtime) &&
           text_equal(a->source, b->source);
}

static void put_kinds(struct json_writer *json, const struct series_list *list)
{
    struct arena scratch = { 0 };
    struct map numbers = { 0 };
    struct buf places = { 0 };
    size_t number = 0;

    buf_add_char(&places, '{');
    json_open_array(json, "kinds");
    for (size_t i = 0; i < list->count; i++) {
        const struct row *row = list->rows[i];
        const char *kind[] = { row->source, row->runtime, row->metric };
        size_t known = numbers.count;

        if (i == 0 || !same_kind(row, list->rows[i - 1]))
            number = key_intern(&scratch, &numbers, kind, COUNT_OF(kind));
        if (number == known)
            json_put_strings(json, NULL, &(struct strings){ kind, COUNT_OF(kind) });
        buf_add(&places, i ? "," : "");
        integer_add(&places, (int64_t)number + 1);
    }
    json_close_array(json);
    buf_add_char(&places, '}');
    json_put_string(json, "kind", buf_finish(&places, &scratch));
    arena_release(&scratch);
}

void series_list_put(struct json_writer *json, const char *key, const struct series_list *list)
{
    json_open_object(json, key);
    put_kinds(json, list);
    json_open_array(json, "name");
    for (size_t i = 0; i < list->count; i++)
        json_put_string(json, NULL, list->rows[i]->name);
    json_close_array(json);
    json_open_array(json, "scenario");
    for (size_t i = 0; i < list->count; i++) {
        const struct row *row = list->rows[i];

        json_put_string(json, NULL, text_equal(row->scenario, row->name) ? NULL : row->scenario);
    }
    json_close_array(json);
    json_close_object(json);
}
