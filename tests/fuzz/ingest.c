/* Every reader of results. The seeds decide which of them a run explores. */
#include <math.h>
#include <string.h>

#include "base/json.h"
#include "base/utf8.h"
#include "ingester/ingester.h"
#include "tests/fuzz/fuzz.h"

/* The database refuses anything else. */
static bool is_utf8(const char *text)
{
    for (size_t left = text ? strlen(text) : 0; left;) {
        unsigned code_point = 0;
        size_t length = utf8_sequence(text, left, &code_point);

        if (length == 0)
            return false;
        text += length;
        left -= length;
    }
    return true;
}

static void check_row(struct arena *arena, const struct row *row)
{
    struct error err = { 0 };
    const cJSON *meta = NULL;
    size_t in_launches = 0;

    assert(row->run && row->host);
    assert(!text_is_empty(row->source) && !text_is_empty(row->name) &&
           !text_is_empty(row->scenario) && !text_is_empty(row->runtime) &&
           !text_is_empty(row->metric));
    assert(is_utf8(row->name) && is_utf8(row->metric) && is_utf8(row->unit) && is_utf8(row->meta));
    assert(isfinite(row->value) && !isinf(row->stddev) && row->n >= 0);
    assert(row->samples.count <= ROW_SAMPLE_LIMIT);
    for (size_t i = 0; i < row->samples.count; i++)
        assert(isfinite(row->samples.values[i]));
    for (size_t i = 0; i < row->samples.launch_count; i++)
        in_launches += row->samples.launch_sizes[i];
    assert(row->samples.launch_count == 0 || in_launches == row->samples.count);
    assert(!row->meta ||
           (json_parse(arena, row->meta, strlen(row->meta), &meta, &err) && cJSON_IsObject(meta)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = { 0 };
    struct ingested out = { 0 };
    struct error err = { 0 };

    if (ingest_bytes(&arena, "input", (const char *)data, size, &(struct ingest_options){ 0 }, &out,
                     &err)) {
        assert(out.rows.count > 0);
        for (size_t i = 0; i < out.rows.count; i++)
            check_row(&arena, &out.rows.items[i]);
    } else {
        assert(err.kind == ERROR_INPUT && err.message);
    }
    error_clear(&err);
    arena_release(&arena);
    return 0;
}
