#include "base/row_key.h"

/* A field that is absent and one that is empty name the same series. */
static void add_field(struct buf *key, const char *text)
{
    key_add_text(key, text ? text : "");
}

const char *row_key(struct buf *key, const struct row *row, unsigned fields)
{
    buf_set_length(key, 0);
    add_field(key, row->source);
    add_field(key, row->name);
    add_field(key, row->runtime);
    if (fields & KEY_METRIC)
        add_field(key, row->metric);
    if (fields & KEY_VERSION) {
        add_field(key, row->unit);
        add_field(key, row->benchmark_version);
    }
    if (fields & KEY_HOST)
        add_field(key, row->host->label);
    if (fields & KEY_MACHINE)
        add_field(key, text_or(row->host->runner_label, row->host->label));
    return key->data;
}

void rows_index_benchmarks(struct arena *arena, const struct rows *rows, struct map *index)
{
    struct buf key = { 0 };

    for (size_t i = 0; i < rows->count; i++)
        map_intern(arena, index, row_key(&key, &rows->items[i], KEY_BENCHMARK));
    buf_release(&key);
}
