#include "store/transfer/restore.h"

#include <string.h>

#include "base/json_parse.h"
#include "base/row_exact.h"
#include "base/row_fields.h"
#include "store/request.h"

enum {
    MOST_LINES_OF_NOISE = 20,
    /* Of the file's text. An upload splits itself further; other records go in one call. */
    ROW_BATCH_BYTES = 16 << 20,
    RECORD_BATCH_BYTES = 256 << 10
};

/* Lines of one kind and one repository. */
struct batch {
    struct arena arena;
    enum record_kind kind;
    const char *repo;
    struct rows rows;
    struct buf items;
    size_t item_count;
    size_t bytes;
};

struct restorer {
    struct importer *importer;
    struct line_file *file;
    struct batch batch;
    const char *renamed_repo; /* the one that --repo stands for */
    bool awaits_last;
};

static bool starts_object(const struct line_file *file)
{
    const char *line = buf_text(&file->line);

    return line[strspn(line, " \t")] == '{';
}

bool restore_recognises(struct line_file *file)
{
    struct arena scratch = { 0 };
    struct error ignored = { 0 };
    const cJSON *first = NULL;

    while (line_file_next(file, &ignored) && !file->at_end && !starts_object(file) &&
           file->number < MOST_LINES_OF_NOISE)
        continue;

    bool is_export = strstr(buf_text(&file->line), "\"record\"") &&
                     json_parse(&scratch, file->line.data, file->line.length, &first, &ignored) &&
                     json_string(first, "record") && !json_member(first, "metric");

    error_clear(&ignored);
    arena_release(&scratch);
    return is_export;
}

static bool send_records(struct importer *importer, struct batch *batch, struct error *err)
{
    const cJSON *reply = NULL;

    buf_add_char(&batch->items, ']');
    if (importer->store) {
        struct json_writer *request = request_start(&batch->arena, batch->repo);

        json_put_string(request, "kind", record_kinds[batch->kind]);
        json_put_encoded(request, "items", batch->items.data);
        if (!request_send(importer->store, &batch->arena, "import_records", request, "added",
                          &reply, err))
            return false;
    }
    importer->seen[batch->kind] += batch->item_count;
    importer->added[batch->kind] += (size_t)json_integer(reply, "added", 0);
    return true;
}

static void clear_batch(struct batch *batch)
{
    buf_release(&batch->items);
    arena_release(&batch->arena);
    *batch = (struct batch){ 0 };
}

static bool send_batch(struct restorer *restorer, struct error *err)
{
    struct importer *importer = restorer->importer;
    struct batch *batch = &restorer->batch;
    bool ok = true;

    if (batch->rows.count)
        ok = importer_upload(importer, &batch->rows, batch->repo, (struct commits){ 0 }, err);
    if (batch->item_count)
        ok = send_records(importer, batch, err);
    clear_batch(batch);
    importer->services->progress("%s %zu rows", importer->store ? "imported" : "checked",
                                 importer->seen[RECORD_ROW]);
    return ok;
}

static bool choose_repo(struct restorer *restorer, const cJSON *line, const char **repo,
                        struct error *err)
{
    const char *wanted = restorer->importer->repo;

    if (!json_need_string(line, "repo", repo, err))
        return false;
    if (!wanted)
        return true;
    if (!restorer->renamed_repo)
        restorer->renamed_repo = arena_strdup(restorer->importer->arena, *repo);
    if (!text_equal(*repo, restorer->renamed_repo)) {
        error_record(err, ERROR_INPUT, "--repo cannot stand for both \"%s\" and \"%s\"",
                     restorer->renamed_repo, *repo);
        return error_hint(err, "export one of them with --repo");
    }
    *repo = wanted;
    return true;
}

static bool add_row(struct batch *batch, const cJSON *line, struct error *err)
{
    if (!rows_add_exact(&batch->arena, &batch->rows, line, err))
        return false;

    struct row *row = &batch->rows.items[batch->rows.count - 1];
    struct provenance run = *row->run;

    run.repo = batch->repo;
    row->run = provenance_keep(&batch->arena, &run, batch->rows.count > 1 ? row[-1].run : NULL);
    return true;
}

static bool add_record(struct batch *batch, const cJSON *line, struct error *err)
{
    struct json_writer json = { .out = &batch->items };
    const cJSON *data;

    if (!json_need_object(line, "data", &data, err))
        return false;
    buf_add_char(&batch->items, batch->item_count++ ? ',' : '[');
    json_put_item(&json, NULL, data);
    return true;
}

static bool refuse_newer(const char *what, struct error *err)
{
    error_record(err, ERROR_INPUT, "this program does not know %s", what);
    return error_hint(err, "a newer benchgate may have written the file; upgrade this one");
}

static bool at_line(const struct restorer *restorer, struct error *err)
{
    return error_wrap(err, "line %zu", restorer->file->number);
}

static bool take_item(struct restorer *restorer, enum record_kind kind, const cJSON *line,
                      struct error *err)
{
    struct batch *batch = &restorer->batch;
    size_t limit = kind == RECORD_ROW ? ROW_BATCH_BYTES : RECORD_BATCH_BYTES;
    const char *repo;

    if (!choose_repo(restorer, line, &repo, err))
        return at_line(restorer, err);
    if (kind != batch->kind || !text_equal(repo, batch->repo) || batch->bytes >= limit) {
        if (!send_batch(restorer, err))
            return false;
        batch->kind = kind;
        batch->repo = arena_strdup(&batch->arena, repo);
    }
    batch->bytes += restorer->file->line.length;
    return (kind == RECORD_ROW ? add_row : add_record)(batch, line, err) || at_line(restorer, err);
}

static bool refuse_cut(struct error *err)
{
    error_record(err, ERROR_INPUT, "the export is cut short: it has no \"" RECORD_LAST "\" record");
    return error_hint(err, "export again");
}

static bool take_line(struct restorer *restorer, struct arena *scratch, struct error *err)
{
    const struct buf *text = &restorer->file->line;
    struct json_cursor cursor = { .at = text->data, .end = text->data + text->length };
    const cJSON *line;

    if (!json_read(scratch, &cursor, &line) || cursor.at[strspn(cursor.at, " \t")])
        return error_set(err, ERROR_INPUT, "line %zu is not JSON: %s", restorer->file->number,
                         text_or(cursor.fault, "something follows its object"));

    const char *name = text_or(json_string(line, "record"), record_kinds[RECORD_ROW]);

    if (text_equal(name, RECORD_FIRST) && restorer->awaits_last)
        return refuse_cut(err);
    if (text_equal(name, RECORD_FIRST) || text_equal(name, RECORD_LAST)) {
        restorer->awaits_last = text_equal(name, RECORD_FIRST);
        return json_integer(line, "version", 0) <= EXPORT_VERSION ||
               refuse_newer("the export's version", err);
    }
    for (enum record_kind kind = 0; kind < RECORD_KIND_COUNT; kind++)
        if (text_equal(name, record_kinds[kind]))
            return take_item(restorer, kind, line, err);
    refuse_newer(arena_printf(scratch, "records of kind \"%s\"", name), err);
    return at_line(restorer, err);
}

static bool take_lines(struct restorer *restorer, struct error *err)
{
    struct line_file *file = restorer->file;

    while (line_file_next(file, err)) {
        struct arena scratch = { 0 };

        if (file->at_end)
            return restorer->awaits_last ? refuse_cut(err) : send_batch(restorer, err);
        /* A redirect of both streams puts notes before and after the export. */
        if (!file->line.length || (!restorer->awaits_last && !starts_object(file)) ||
            text_starts_with(file->line.data, "note: "))
            continue;

        bool ok = take_line(restorer, &scratch, err);

        arena_release(&scratch);
        if (!ok)
            return false;
    }
    return false;
}

bool restore_file(struct importer *importer, struct line_file *file, struct error *err)
{
    struct restorer restorer = { .importer = importer, .file = file };

    line_file_rewind(file);

    bool ok = take_lines(&restorer, err);

    clear_batch(&restorer.batch);
    return ok || error_wrap(err, "could not import file \"%s\"", file->name);
}
