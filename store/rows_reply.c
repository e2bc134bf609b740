#include "store/rows_reply.h"

#include <math.h>
#include <string.h>

#include "base/map.h"
#include "base/number.h"
#include "base/row_draft.h"
#include "store/base64.h"
#include "store/request.h"

/* The items of a block; those from UPLOADS on are binary columns. */
enum { SERIES_ID, UNIT, BETTER, UPLOADS, NUMBERS, SPREADS, DETAILS, BLOCK_ITEMS };
static const size_t widths[BLOCK_ITEMS] = {
    [UPLOADS] = 4, [NUMBERS] = 8, [SPREADS] = 16, [DETAILS] = 16
};

/* array_send gives a header, and each element after its length. */
enum { ARRAY_HEADER = 20, ELEMENT_LENGTH = 4, ELEMENT = ELEMENT_LENGTH + 8 };

struct numbered {
    int64_t id;
    void *item;
};

/* In order of id, as the database sends them. */
struct catalogue {
    struct numbered *items;
    size_t count;
};

struct run {
    struct provenance provenance;
    struct run *next_variant;
};

struct upload {
    struct row shared;   /* the fields that its rows have in common */
    int64_t last_series; /* blocks come in order of series, and may repeat a row */
};

struct decoder {
    struct arena *arena;
    const char *repo;
    struct catalogue runs, hosts, uploads, metas, files, sample_sets, series;
    struct buf columns[BLOCK_ITEMS];
    /* Each name and unit is kept once, which spares a long history a cache miss for each row. */
    struct strings texts;
    struct map text_indexes;
    struct arena scratch;
    bool is_damaged;
};

static void *find(const struct catalogue *catalogue, int64_t id)
{
    size_t low = 0;
    size_t high = catalogue->count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (catalogue->items[middle].id == id)
            return catalogue->items[middle].item;
        if (catalogue->items[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static uint64_t take_bits(const unsigned char **at, size_t size)
{
    uint64_t bits = 0;

    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | (*at)[i];
    *at += size;
    return bits;
}

static double take_number(const unsigned char **at)
{
    uint64_t bits = take_bits(at, sizeof bits);
    double number;

    memcpy(&number, &bits, sizeof number);
    return number;
}

static const unsigned char *decode(struct decoder *decoder, int column, const char *text)
{
    struct buf *bytes = &decoder->columns[column];

    buf_set_length(bytes, 0);
    if (!base64_decode(bytes, text_or(text, "")))
        decoder->is_damaged = true;
    return (const unsigned char *)buf_text(bytes);
}

static void delete_item(void *item)
{
    cJSON_Delete(item);
}

/* A copy that outlives the reply, for the few items whose texts the rows point into. */
static const cJSON *kept(struct decoder *decoder, const cJSON *item)
{
    cJSON *copy = cJSON_Duplicate(item, true);

    arena_defer(decoder->arena, delete_item, copy);
    decoder->is_damaged |= !copy;
    return copy;
}

static const char *kept_text(struct decoder *decoder, const cJSON *item, const char *key)
{
    return arena_strdup(decoder->arena, json_string(item, key));
}

static void *read_run(struct decoder *decoder, const cJSON *item)
{
    struct row_draft draft = { .run.repo = decoder->repo };

    if (!row_draft_set_record(&draft, IN_RUN, kept(decoder, item)))
        return NULL;
    draft.run.serial = json_integer(item, "id", 0);
    return arena_copy(decoder->arena, &(struct run){ .provenance = draft.run }, 1,
                      sizeof(struct run));
}

static void *read_host(struct decoder *decoder, const cJSON *item)
{
    struct row_draft draft = { 0 };

    if (!row_draft_set_record(&draft, IN_HOST, kept(decoder, item)))
        return NULL;
    return arena_copy(decoder->arena, &draft.host, 1, sizeof draft.host);
}

static const struct provenance *with_variant(struct arena *arena, struct run *run,
                                             const char *variant)
{
    while (!text_equal(run->provenance.variant, variant)) {
        if (!run->next_variant) {
            run->next_variant = arena_copy(arena, run, 1, sizeof *run);
            run->next_variant->provenance.variant = variant;
        }
        run = run->next_variant;
    }
    return &run->provenance;
}

static void *read_upload(struct decoder *decoder, const cJSON *item)
{
    struct run *run = find(&decoder->runs, json_integer(item, "run_key", 0));
    struct upload *upload = ARENA_NEW(decoder->arena, struct upload);

    upload->shared.host = find(&decoder->hosts, json_integer(item, "host_id", 0));
    if (!run || !upload->shared.host)
        return NULL;
    upload->shared.run = with_variant(decoder->arena, run, kept_text(decoder, item, "variant"));
    upload->shared.runtime_version = kept_text(decoder, item, "runtime_version");
    upload->shared.benchmark_version = kept_text(decoder, item, "benchmark_version");
    return upload;
}

static void *read_meta(struct decoder *decoder, const cJSON *item)
{
    return arena_strdup(decoder->arena, json_string(item, "meta"));
}

static void *read_file(struct decoder *decoder, const cJSON *item)
{
    struct report_file file = { kept_text(decoder, item, "name"),
                                kept_text(decoder, item, "sha256") };

    return arena_copy(decoder->arena, &file, 1, sizeof file);
}

static void *read_samples(struct decoder *decoder, const cJSON *item)
{
    const unsigned char *bytes = decode(decoder, NUMBERS, json_string(item, "samples"));
    size_t size = decoder->columns[NUMBERS].length;
    size_t count = size > ARRAY_HEADER ? (size - ARRAY_HEADER) / ELEMENT : 0;
    double *values = ARENA_ARRAY(decoder->arena, double, count);
    struct samples samples = { .values = values, .count = count };
    size_t *launch_sizes = NULL;

    for (size_t i = 0; i < count; i++) {
        const unsigned char *at = bytes + ARRAY_HEADER + i * ELEMENT + ELEMENT_LENGTH;

        values[i] = take_number(&at);
    }
    JSON_EACH (launch, json_array(item, "launch_sizes"))
        *ARENA_PUSH(decoder->arena, launch_sizes, samples.launch_count) = (size_t)launch->valueint;
    samples.launch_sizes = launch_sizes;
    return arena_copy(decoder->arena, &samples, 1, sizeof samples);
}

static const char *shared_text(struct decoder *decoder, const char *text)
{
    if (!text)
        return NULL;

    size_t index = map_intern(&decoder->scratch, &decoder->text_indexes, text);

    if (index < decoder->texts.count)
        return decoder->texts.items[index];
    text = arena_strdup(decoder->arena, text);
    strings_add(&decoder->scratch, &decoder->texts, text);
    return text;
}

static void *read_series(struct decoder *decoder, const cJSON *item)
{
    struct strings names = reply_strings(&decoder->scratch, item, "names");
    struct row *row = ARENA_NEW(&decoder->scratch, struct row);
    const char **fields[] = { &row->source, &row->name, &row->scenario, &row->runtime,
                              &row->metric };

    if (names.count != COUNT_OF(fields))
        return NULL;
    for (size_t i = 0; i < names.count; i++)
        *fields[i] = shared_text(decoder, names.items[i]);
    row->stddev = NAN;
    return row;
}

static struct catalogue read_catalogue(struct decoder *decoder, const cJSON *reply, const char *key,
                                       void *(*read)(struct decoder *, const cJSON *))
{
    struct catalogue catalogue = { 0 };

    JSON_EACH (item, json_array(reply, key))
        *ARENA_PUSH(&decoder->scratch, catalogue.items, catalogue.count) =
            (struct numbered){ json_integer(item, "id", 0), read(decoder, item) };
    return catalogue;
}

static void read_details(const struct decoder *decoder, const unsigned char *at, struct row *row)
{
    row->meta = find(&decoder->metas, (int64_t)take_bits(&at, 4));
    row->file = find(&decoder->files, (int64_t)take_bits(&at, 4));

    const struct samples *samples = find(&decoder->sample_sets, (int64_t)take_bits(&at, 8));

    if (samples)
        row->samples = *samples;
}

/* The bytes of one row in a column of the current block; NULL if the column has none. */
static const unsigned char *cell(const struct decoder *decoder, int column, size_t index)
{
    const struct buf *bytes = &decoder->columns[column];

    return (index + 1) * widths[column] <= bytes->length
               ? (const unsigned char *)bytes->data + index * widths[column]
               : NULL;
}

static bool read_row(const struct decoder *decoder, int64_t series_id, const struct row *series,
                     size_t index, struct rows *rows)
{
    const unsigned char *id = cell(decoder, UPLOADS, index);
    const unsigned char *number = cell(decoder, NUMBERS, index);
    const unsigned char *spread = cell(decoder, SPREADS, index);
    const unsigned char *details = cell(decoder, DETAILS, index);
    struct upload *upload = id ? find(&decoder->uploads, (int64_t)take_bits(&id, 4)) : NULL;

    if (!upload || !number)
        return false;
    if (upload->last_series == series_id)
        return true;
    upload->last_series = series_id;

    struct row *row = &rows->items[rows->count++];

    *row = *series;
    row->run = upload->shared.run;
    row->host = upload->shared.host;
    row->runtime_version = upload->shared.runtime_version;
    row->benchmark_version = upload->shared.benchmark_version;
    row->value = take_number(&number);
    if (spread) {
        row->stddev = take_number(&spread);
        row->n = (int64_t)take_bits(&spread, 8);
    }
    if (details)
        read_details(decoder, details, row);
    return true;
}

static bool read_block(struct decoder *decoder, const cJSON *block, struct rows *rows)
{
    const char *items[BLOCK_ITEMS];
    int64_t series_id = 0;

    for (int i = 0; i < BLOCK_ITEMS; i++) {
        items[i] = cJSON_GetStringValue(cJSON_GetArrayItem(block, i));
        if (widths[i])
            decode(decoder, i, items[i]);
    }

    bool ok = integer_parse(text_or(items[SERIES_ID], ""), &series_id);
    struct row *series = find(&decoder->series, series_id);

    if (!ok || !series || !better_parse(items[BETTER], &series->better))
        return false;
    series->unit = shared_text(decoder, items[UNIT]);
    for (size_t i = 0; ok && cell(decoder, UPLOADS, i); i++)
        ok = read_row(decoder, series_id, series, i, rows);
    return ok;
}

/* Base64 has three bytes in four characters. */
static size_t most_rows(const cJSON *reply)
{
    size_t count = 0;

    JSON_EACH (block, json_array(reply, "blocks")) {
        const char *uploads = cJSON_GetStringValue(cJSON_GetArrayItem(block, UPLOADS));

        count += (strlen(text_or(uploads, "")) + 3) / 4 * 3 / widths[UPLOADS];
    }
    return count;
}

bool rows_reply_decode(struct arena *arena, const cJSON *reply, const char *repo, struct rows *out,
                       struct error *err)
{
    struct decoder decoder = { .arena = arena, .repo = arena_strdup(arena, repo) };
    bool ok = true;

    decoder.runs = read_catalogue(&decoder, reply, "runs", read_run);
    decoder.hosts = read_catalogue(&decoder, reply, "hosts", read_host);
    decoder.uploads = read_catalogue(&decoder, reply, "uploads", read_upload);
    decoder.metas = read_catalogue(&decoder, reply, "metas", read_meta);
    decoder.files = read_catalogue(&decoder, reply, "files", read_file);
    decoder.sample_sets = read_catalogue(&decoder, reply, "sample_sets", read_samples);
    decoder.series = read_catalogue(&decoder, reply, "series", read_series);
    *out = (struct rows){ .items = arena_reserve(arena, most_rows(reply), sizeof(struct row)) };
    JSON_EACH (block, json_array(reply, "blocks"))
        ok = ok && read_block(&decoder, block, out);
    arena_release(&decoder.scratch);
    for (size_t i = 0; i < BLOCK_ITEMS; i++)
        buf_release(&decoder.columns[i]);
    return (ok && !decoder.is_damaged) ||
           error_set(err, ERROR_SERVICE, "the database's reply is not in the expected form");
}
