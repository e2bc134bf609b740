#include "store/upload_part.h"

#include <math.h>
#include <string.h>

#include "base/map.h"
#include "base/number.h"
#include "base/row_fields.h"
#include "base/timestamp.h"
#include "store/request.h"
#include "store/series_list.h"

/* The text between the brackets of each list. */
enum list {
    ROW_UPLOAD,
    ROW_SERIES,
    ROW_VALUE,
    ROW_STDDEV,
    ROW_N,
    ROW_UNIT,
    ROW_BETTER,
    ROW_META,
    ROW_FILE,
    ROW_SAMPLES,
    UPLOADS,
    UNITS,
    METAS,
    SAMPLE_SETS,
    COMMITS,
    PROFILES,
    LIST_COUNT
};

static const char *const list_keys[LIST_COUNT] = {
    [ROW_UPLOAD] = "upload", [ROW_SERIES] = "series",
    [ROW_VALUE] = "value",   [ROW_STDDEV] = "stddev",
    [ROW_N] = "n",           [ROW_UNIT] = "unit",
    [ROW_BETTER] = "better", [ROW_META] = "meta",
    [ROW_FILE] = "file",     [ROW_SAMPLES] = "samples",
    [UPLOADS] = "uploads",   [UNITS] = "units",
    [METAS] = "metas",       [SAMPLE_SETS] = "sample_sets",
    [COMMITS] = "commits",   [PROFILES] = "profiles",
};

struct part {
    struct arena *arena;
    struct buf lists[LIST_COUNT];
    struct buf item; /* the JSON that is being looked up */
    struct map uploads;
    struct map units;
    struct map metas;
    struct series_list series;
    size_t row_count;
    size_t sample_set_count;
    /* Neighbouring rows mostly share these, which saves describing them again. */
    const struct row *previous;
    size_t upload_place;
    size_t file_place;
    size_t unit_place;
    const struct samples *previous_samples; /* of this upload */
};

static void release_part(void *handle)
{
    struct part *part = handle;

    for (size_t i = 0; i < LIST_COUNT; i++)
        buf_release(&part->lists[i]);
    buf_release(&part->item);
}

struct part *part_start(struct arena *arena)
{
    struct part *part = ARENA_NEW(arena, struct part);

    part->arena = arena;
    arena_defer(arena, release_part, part);
    return part;
}

static struct buf *next_in(struct part *part, enum list list)
{
    if (part->lists[list].length)
        buf_add_char(&part->lists[list], ',');
    return &part->lists[list];
}

static void add_count(struct part *part, enum list list, size_t count)
{
    integer_add(next_in(part, list), (int64_t)count);
}

static struct json_writer start_item(struct part *part)
{
    buf_set_length(&part->item, 0);
    return (struct json_writer){ .out = &part->item };
}

/* The place, from 1, of a piece of JSON in a list that holds each once. */
static size_t place_of(struct part *part, enum list list, struct map *places, const char *encoded)
{
    size_t known = places->count;
    size_t index = map_intern(part->arena, places, encoded);

    if (index == known)
        buf_add(next_in(part, list), encoded);
    return index + 1;
}

static bool shares_upload(const struct row *a, const struct row *b)
{
    return a->run == b->run && a->host == b->host &&
           text_equal(a->runtime_version, b->runtime_version) &&
           text_equal(a->benchmark_version, b->benchmark_version);
}

static size_t upload_place(struct part *part, const struct row *row)
{
    if (part->previous && shares_upload(part->previous, row))
        return part->upload_place;

    struct json_writer json = start_item(part);

    json_open_object(&json, NULL);
    json_open_object(&json, "run");
    row_put_record(&json, row, IN_RUN);
    json_put_bool(&json, "is_baseline", provenance_is_baseline(row->run));
    json_close_object(&json);
    json_open_object(&json, "host");
    row_put_record(&json, row, IN_HOST);
    json_close_object(&json);
    json_put_string(&json, "variant", row->run->variant);
    json_put_string(&json, "runtime_version", row->runtime_version);
    json_put_string(&json, "benchmark_version", row->benchmark_version);
    json_close_object(&json);

    size_t place = place_of(part, UPLOADS, &part->uploads, part->item.data);

    if (place != part->upload_place)
        part->previous_samples = NULL;
    return part->upload_place = place;
}

static size_t file_place(struct part *part, const struct report_file *file)
{
    if (!file)
        return 0;
    if (part->previous && part->previous->file == file)
        return part->file_place;

    struct json_writer json = start_item(part);

    json_open_object(&json, NULL);
    report_file_put(&json, file);
    json_close_object(&json);
    return part->file_place = place_of(part, METAS, &part->metas, part->item.data);
}

static size_t unit_place(struct part *part, const char *unit)
{
    if (part->previous && text_equal(part->previous->unit, unit))
        return part->unit_place;

    struct json_writer json = start_item(part);

    json_put_string(&json, NULL, unit);
    return part->unit_place = unit ? place_of(part, UNITS, &part->units, part->item.data) : 0;
}

static size_t meta_place(struct part *part, const char *meta)
{
    if (text_is_empty(meta) || text_equal(meta, "{}"))
        return 0;
    return place_of(part, METAS, &part->metas, meta);
}

static bool same_samples(const struct samples *a, const struct samples *b)
{
    return a->count == b->count && a->launch_count == b->launch_count &&
           memcmp(a->values, b->values, a->count * sizeof *a->values) == 0 &&
           (a->launch_count == 0 ||
            memcmp(a->launch_sizes, b->launch_sizes, a->launch_count * sizeof(size_t)) == 0);
}

static size_t samples_place(struct part *part, const struct samples *samples)
{
    if (samples->count == 0)
        return 0;
    if (part->previous_samples && same_samples(part->previous_samples, samples))
        return part->sample_set_count;

    struct buf *out = next_in(part, SAMPLE_SETS);

    buf_printf(out, "{\"upload\":%zu,\"samples\":\"{", part->upload_place);
    for (size_t i = 0; i < samples->count; i++) {
        if (i)
            buf_add_char(out, ',');
        number_add(out, samples->values[i]);
    }
    for (size_t i = 0; i < samples->launch_count; i++)
        buf_printf(out, "%s%zu", i ? "," : "}\",\"launch_sizes\":\"{", samples->launch_sizes[i]);
    buf_add(out, "}\"}");
    part->previous_samples = samples;
    return ++part->sample_set_count;
}

size_t part_add_series(struct part *part, const struct row *row)
{
    return series_list_add(part->arena, &part->series, row);
}

void part_add_row(struct part *part, const struct row *row, size_t series_place)
{
    add_count(part, ROW_UPLOAD, upload_place(part, row));
    add_count(part, ROW_SERIES, series_place);
    number_add(next_in(part, ROW_VALUE), row->value);
    if (isfinite(row->stddev))
        number_add(next_in(part, ROW_STDDEV), row->stddev);
    else
        buf_add(next_in(part, ROW_STDDEV), "NaN");
    integer_add(next_in(part, ROW_N), row->n);
    add_count(part, ROW_UNIT, unit_place(part, row->unit));
    add_count(part, ROW_BETTER,
              row->better == BETTER_LOWER    ? 1
              : row->better == BETTER_HIGHER ? 2
                                             : 0);
    add_count(part, ROW_META, meta_place(part, row->meta));
    add_count(part, ROW_FILE, file_place(part, row->file));
    add_count(part, ROW_SAMPLES, samples_place(part, &row->samples));
    part->previous = row;
    part->row_count++;
}

void part_add_commit(struct part *part, const struct commit *commit)
{
    struct json_writer json = { .out = next_in(part, COMMITS) };

    json_open_object(&json, NULL);
    json_put_string(&json, "sha", commit->sha);
    json_put_strings(&json, "parents", &commit->parents);
    json_put_string(&json, "tree", commit->tree);
    json_put_string(&json, "subject", commit->subject);
    json_put_string(&json, "committed_at", timestamp_text(part->arena, commit->committed_at));
    request_put_count(&json, "merged_pr", commit->merged_pr);
    json_close_object(&json);
}

void part_add_profile(struct part *part, const struct profile_upload *profile)
{
    struct json_writer json = { .out = next_in(part, PROFILES) };

    profile_upload_put(&json, profile);
}

size_t part_size(const struct part *part)
{
    size_t size = part->series.bytes;

    for (size_t i = 0; i < LIST_COUNT; i++)
        size += part->lists[i].length;
    return size;
}

static void put_lists(const struct part *part, struct json_writer *json, enum list first,
                      enum list last, const char *opening, const char *closing)
{
    for (enum list list = first; list <= last; list++) {
        json_put_encoded(json, list_keys[list], opening);
        buf_add_bytes(json->out, buf_text(&part->lists[list]), part->lists[list].length);
        buf_add(json->out, closing);
    }
}

void part_write(const struct part *part, struct json_writer *json)
{
    json_put_integer(json, "row_count", (int64_t)part->row_count);
    series_list_put(json, "series", &part->series);
    json_open_object(json, "rows");
    put_lists(part, json, ROW_UPLOAD, ROW_SAMPLES, "\"{", "}\"");
    json_close_object(json);
    put_lists(part, json, UPLOADS, PROFILES, "[", "]");
}
