#include <stdio.h>

#include "base/draft_file.h"
#include "base/json_writer.h"
#include "base/row_csv.h"
#include "base/row_exact.h"
#include "base/row_json.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/transfer/records.h"

struct export_options {
    const char *format;
    const char *output;
};

struct exporter {
    struct context *context;
    struct store *store;
    struct draft_file *file; /* NULL for standard output */
    bool is_csv;
    size_t row_count; /* of the whole export */
    size_t written[RECORD_KIND_COUNT];
};

static void add_record(struct buf *out, const char *kind, const char *repo, const cJSON *data)
{
    struct json_writer json = { .out = out };

    json_open_object(&json, NULL);
    json_put_string(&json, "record", kind);
    json_put_string(&json, "repo", repo);
    json_put_item(&json, "data", data);
    json_close_object(&json);
    buf_add_char(out, '\n');
}

static bool add_rows(struct exporter *exporter, struct arena *scratch, const cJSON *items,
                     struct error *err)
{
    struct row shared = { 0 };
    struct row row;

    JSON_EACH (item, items) {
        const cJSON *context = json_object(item, "context");

        if (context ? !row_read_context(scratch, context, &shared, err)
                    : !row_read_in_context(scratch, &shared, item, &row, err))
            return error_wrap(err, "cannot export row %zu", exporter->written[RECORD_ROW] + 1);
        if (context)
            continue;
        (exporter->is_csv ? row_csv_add : row_json_add)(&exporter->context->out, &row);
        exporter->written[RECORD_ROW]++;
    }
    return true;
}

static bool add_page(struct exporter *exporter, struct arena *scratch, const char *repo,
                     enum record_kind kind, const cJSON *items, struct error *err)
{
    if (kind == RECORD_ROW)
        return add_rows(exporter, scratch, items, err);
    JSON_EACH (item, items) {
        add_record(&exporter->context->out, record_kinds[kind], repo, item);
        exporter->written[kind]++;
    }
    return true;
}

static bool flush(struct exporter *exporter, struct error *err)
{
    return exporter->file ? draft_file_add(exporter->file, &exporter->context->out, err)
                          : context_flush(exporter->context, err);
}

/* As `head` does when it has seen enough. */
static bool reader_has_left(void)
{
    return ferror(stdout);
}

static bool export_kind(struct exporter *exporter, const cJSON *bounds, enum record_kind kind,
                        struct error *err)
{
    struct page page = { 0 };
    bool ok;

    do {
        struct arena scratch = { 0 };

        console_progress("exported %zu of %zu rows", exporter->written[RECORD_ROW],
                         exporter->row_count);
        ok = store_export_page(exporter->store, &scratch, bounds, kind, &page, err) &&
             add_page(exporter, &scratch, json_string(bounds, "repo"), kind, page.items, err) &&
             flush(exporter, err);
        page.after = arena_strdup(exporter->context->arena, page.after);
        arena_release(&scratch);
    } while (ok && page.after && !reader_has_left());
    return ok;
}

static bool export_all(struct exporter *exporter, const cJSON *repos, struct error *err)
{
    struct buf *out = &exporter->context->out;

    if (exporter->is_csv)
        row_csv_add_header(out);
    else
        buf_printf(out, "{\"record\":\"" RECORD_FIRST "\",\"version\":%d}\n", EXPORT_VERSION);
    JSON_EACH (bounds, repos)
        for (enum record_kind kind = 0; kind < RECORD_KIND_COUNT && !reader_has_left(); kind++)
            if ((kind == RECORD_ROW || !exporter->is_csv) &&
                !export_kind(exporter, bounds, kind, err))
                return false;
    if (exporter->written[RECORD_ROW] != exporter->row_count && !reader_has_left()) {
        error_record(err, ERROR_OUTAGE, "rows were pruned or replaced while they were exported");
        return error_hint(err, "export again, or over a Postgres connection, which has snapshots");
    }
    if (!exporter->is_csv)
        buf_add(out, "{\"record\":\"" RECORD_LAST "\"}\n");
    return flush(exporter, err) && (!exporter->file || draft_file_finish(exporter->file, err));
}

static const char *format_of(const struct export_options *options)
{
    const char *name = text_or(options->output, "");

    if (options->format)
        return options->format;
    return text_ends_with(name, ".csv") || text_ends_with(name, ".csv.gz") ? "csv" : "jsonl";
}

static bool run(struct context *context, const void *given, struct error *err)
{
    const struct export_options *options = given;
    struct arena *arena = context->arena;
    struct exporter exporter = { context, .is_csv = text_equal(format_of(options), "csv") };
    bool to_file = options->output && !text_equal(options->output, "-");
    const cJSON *repos;

    if ((to_file && !draft_file_open(arena, options->output, &exporter.file, err)) ||
        !context_store(context, &exporter.store, err) ||
        !store_export_begin(exporter.store, arena, context->shared.overrides.repo, &repos, err))
        return false;
    JSON_EACH (bounds, repos)
        exporter.row_count += (size_t)json_integer(bounds, "row_count", 0);
    if (!export_all(&exporter, repos, err)) {
        buf_set_length(&context->out, 0);
        return false;
    }
    if (!reader_has_left())
        console_note("exported %s", records_in_words(arena, exporter.written));
    return store_end(exporter.store, arena, err);
}

static const struct option options[] = {
    CHOICE_OPTION("format", struct export_options, format, "jsonl|csv",
                  "everything, or rows alone (default: jsonl)"),
    TEXT_OPTION("output", struct export_options, output, "FILE",
                "write there; .csv and .gz do as they say"),
    END_OF_OPTIONS,
};

static const struct export_options defaults = { 0 };

const struct command export_command = {
    .name = "export",
    .summary = "write out everything that is stored",
    .usage = "[--output FILE] [OPTION...]",
    .description = "Writes rows, commits, runs, acceptances, verdicts and profiles as JSON\n"
                   "Lines, from which \"import\" restores them exactly. It covers every\n"
                   "repository that the role may read, or the one that --repo names.",
    .examples = "benchgate export --output backup.jsonl.gz\n"
                "benchgate export --repo acme/parser --format csv > rows.csv\n"
                "benchgate export --db local | benchgate import - --db \"$SHARED_DB\"",
    .takes = TAKES_DB,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
