#include "ingester/ingestion.h"

#include <stdlib.h>
#include <string.h>

#include "base/sha256.h"
#include "base/utf8.h"

bool ingestion_visit(struct ingestion *ingestion, const char *path)
{
    char *real = realpath(path, NULL);
    size_t known = ingestion->paths_read.count;
    bool is_new = !real || map_intern(&ingestion->scratch, &ingestion->paths_read, real) == known;

    free(real);
    ingestion->repeat_count += !is_new;
    return is_new;
}

/* The map outlives the entries of a file that --keep-going took back. */
bool ingestion_has_content(const struct ingestion *ingestion, const char *checksum)
{
    size_t place;

    return map_get(&ingestion->contents_read, checksum, &place) &&
           place < ingestion->checksums.count &&
           text_equal(ingestion->checksums.items[place], checksum);
}

const char *ingestion_checksum(struct ingestion *ingestion, struct arena *arena, struct bytes bytes)
{
    const char *checksum = sha256_text(arena, bytes.data, bytes.size);
    struct ingested *out = ingestion->out;

    if (ingestion->options->keeps_reports)
        *ARENA_PUSH(ingestion->arena, out->reports, out->report_count) =
            (struct raw_report){ arena_strdup(ingestion->arena, checksum),
                                 { arena_copy(ingestion->arena, bytes.data, bytes.size, 1),
                                   bytes.size } };
    return checksum;
}

const struct report_file *ingestion_count_file(struct ingestion *ingestion, const char *name,
                                               const char *checksum)
{
    struct report_file *file = ARENA_NEW(ingestion->arena, struct report_file);

    file->name = arena_strdup(ingestion->arena, path_base_name(name));
    file->sha256 = arena_strdup(ingestion->arena, checksum);
    map_put(&ingestion->scratch, &ingestion->contents_read, file->sha256,
            ingestion->checksums.count);
    strings_add(&ingestion->scratch, &ingestion->checksums, file->sha256);
    return file;
}

static bool check_name(const char *what, const char *name, struct error *err)
{
    if (name && strnlen(name, ROW_NAME_LIMIT + 1) > ROW_NAME_LIMIT)
        return error_set(err, ERROR_INPUT, "the %s \"%.*s...\" is over the limit of 4 KiB", what,
                         (int)utf8_prefix(name, 40), name);
    return true;
}

static void free_row_block(void *place)
{
    free(*(struct row **)place);
}

/* Growing within the arena would keep every smaller copy of the rows, and double their memory. */
static void push_row(struct ingestion *ingestion, const struct row *row)
{
    enum { MANY_ROWS = 1024 };
    struct rows *rows = &ingestion->out->rows;

    if (rows->count < MANY_ROWS || (rows->count & (rows->count - 1)) != 0) {
        rows_add(ingestion->arena, rows, row);
        return;
    }
    if (!ingestion->row_block) {
        ingestion->row_block = ARENA_NEW(ingestion->arena, struct row *);
        arena_defer(ingestion->arena, free_row_block, ingestion->row_block);
    }

    bool is_in_block = rows->items == *ingestion->row_block;

    *ingestion->row_block = memory_resize(*ingestion->row_block, rows->count * 2, sizeof *row);
    if (!is_in_block)
        memcpy(*ingestion->row_block, rows->items, rows->count * sizeof *row);
    rows->items = *ingestion->row_block;
    rows->items[rows->count++] = *row;
}

bool ingestion_add_row(struct ingestion *ingestion, const struct row *row, struct error *err)
{
    if (ingestion->out->rows.count >= UPLOAD_ROW_LIMIT) {
        error_record(err, ERROR_INPUT, "the input is over the limit of 1,000,000 rows");
        return error_hint(err, "ingest it in several parts");
    }
    if (text_is_empty(row->name))
        return error_set(err, ERROR_INPUT, "a benchmark has no name");
    if (!check_name("name", row->name, err) || !check_name("runtime", row->runtime, err) ||
        !check_name("metric", row->metric, err) || !check_name("scenario", row->scenario, err))
        return false;
    push_row(ingestion, row);
    return true;
}
