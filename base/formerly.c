#include "base/formerly.h"

#include <stdlib.h>
#include <string.h>

#include "base/json_writer.h"

#define KEY "formerly"

const char *name_numbered(struct arena *arena, const char *stem, size_t place)
{
    return place > 1 ? arena_printf(arena, "%s #%zu", stem, place) : stem;
}

size_t name_place(const char *name, size_t *stem_length)
{
    enum { MOST_DIGITS = 7 };
    const char *mark = strrchr(name, '#');
    size_t digits = mark && mark > name && mark[-1] == ' ' ? strspn(mark + 1, "0123456789") : 0;
    bool is_number = digits && digits <= MOST_DIGITS && !mark[1 + digits] && mark[1] != '0';
    size_t place = is_number ? strtoul(mark + 1, NULL, 10) : 1;

    *stem_length = place > 1 ? (size_t)(mark - 1 - name) : strlen(name);
    return place;
}

const char *formerly_name(struct arena *arena, const struct formerly *formerly)
{
    return name_numbered(arena, formerly->name, formerly->place);
}

bool row_has_formerly(const struct row *row)
{
    return row->meta && strstr(row->meta, "\"" KEY "\"");
}

bool row_formerly(struct arena *arena, const struct row *row, struct formerly *out)
{
    if (!row_has_formerly(row))
        return false;

    const cJSON *object = json_object(row_meta(arena, row), KEY);
    int64_t place = json_integer(object, "place", 1);
    int64_t count = json_integer(object, "of", 1);

    *out = (struct formerly){ json_string(object, "name"),
                              text_or(json_string(object, "runtime"), row->runtime), (size_t)place,
                              (size_t)count, json_is_true(object, "split") };
    return out->name && place >= 1 && place <= count;
}

void row_set_formerly(struct arena *arena, struct row *row, const struct formerly *formerly)
{
    struct buf text = { 0 };
    struct json_writer json = { .out = &text };

    if (row_has_formerly(row))
        return;
    json_open_object(&json, NULL);
    json_put_string(&json, "name", formerly->name);
    if (!text_equal(formerly->runtime, row->runtime))
        json_put_string(&json, "runtime", formerly->runtime);
    if (formerly->count > 1) {
        json_put_integer(&json, "place", (int64_t)formerly->place);
        json_put_integer(&json, "of", (int64_t)formerly->count);
    }
    if (formerly->was_split)
        json_put_bool(&json, "split", true);
    json_close_object(&json);
    row->meta = meta_with(arena, row->meta, KEY, text.data);
    buf_release(&text);
}
