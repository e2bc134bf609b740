#include <stdio.h>
#include <string.h>

#include "base/draft_file.h"
#include "cli/command.h"
#include "cli/console.h"
#include "store/reports.h"
#include "store/transfer/export.h"

struct export_options {
    const char *format;
    const char *output;
    const char *report;
};

struct destination {
    struct context *context;
    struct draft_file *file; /* NULL for standard output */
};

static bool flush(struct exporter *exporter, struct error *err)
{
    struct destination *to = exporter->destination;
    bool ok =
        to->file ? draft_file_add(to->file, exporter->out, err) : context_flush(to->context, err);

    /* As when `head` has seen enough. */
    exporter->is_stopped = ferror(stdout);
    console_progress("exported %zu of %zu rows", exporter->written[RECORD_ROW],
                     exporter->row_count);
    return ok;
}

static const char *format_of(const struct export_options *options)
{
    const char *name = text_or(options->output, "");

    if (options->format)
        return options->format;
    return text_ends_with(name, ".csv") || text_ends_with(name, ".csv.gz") ? "csv" : "jsonl";
}

static bool export_report(struct context *context, const struct export_options *options,
                          struct error *err)
{
    enum { CHECKSUM_DIGITS = 64 };
    const char *sha256 = text_lower(context->arena, options->report);
    struct store *store;
    struct bytes report;

    if (options->format)
        return error_set(err, ERROR_USAGE, "a report is given back as it was, without --format");
    if (strspn(sha256, "0123456789abcdef") != CHECKSUM_DIGITS || sha256[CHECKSUM_DIGITS]) {
        error_record(err, ERROR_USAGE, "option --report takes a SHA-256 of 64 digits");
        return error_hint(err, "\"benchgate query provenance\" shows a row's report_sha256");
    }
    if (!context_store(context, &store, err) ||
        !store_read_report(store, context->arena, context->shared.overrides.repo, sha256, &report,
                           err))
        return false;
    if (options->output && !text_equal(options->output, "-"))
        return file_write(options->output, report.data, report.size, err);
    buf_add_bytes(&context->out, report.data, report.size);
    return true;
}

static bool run(struct context *context, const void *given, struct error *err)
{
    const struct export_options *options = given;
    struct arena *arena = context->arena;
    struct destination to = { .context = context };
    struct exporter exporter = { .repo = context->shared.overrides.repo,
                                 .is_csv = text_equal(format_of(options), "csv"),
                                 .out = &context->out,
                                 .flush = flush,
                                 .destination = &to };
    bool to_file = options->output && !text_equal(options->output, "-");
    struct store *store;

    if (options->report)
        return export_report(context, options, err);
    if ((to_file && !draft_file_open(arena, options->output, &to.file, err)) ||
        !context_store(context, &store, err))
        return false;
    if (!store_export(store, arena, &exporter, err) ||
        (to.file && !draft_file_finish(to.file, err))) {
        buf_set_length(&context->out, 0);
        return false;
    }
    if (!exporter.is_stopped)
        console_note("exported %s", records_in_words(arena, exporter.written));
    return true;
}

static const struct option options[] = {
    CHOICE_OPTION("format", struct export_options, format, "jsonl|csv",
                  "everything, or rows alone (default: jsonl)"),
    TEXT_OPTION("output", struct export_options, output, "FILE",
                "write there; .csv and .gz do as they say"),
    TEXT_OPTION("report", struct export_options, report, "SHA256",
                "only this kept report, as it was"),
    END_OF_OPTIONS,
};

static const struct export_options defaults = { 0 };

const struct command export_command = {
    .name = "export",
    .summary = "write out everything that is stored",
    .usage = "[--output FILE] [OPTION...]\n--report SHA256 [--output FILE]",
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
