#include "ci/git.h"
#include "ci/host.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/sources.h"
#include "store/transfer/history.h"
#include "store/transfer/legacy.h"
#include "store/transfer/restore.h"

struct import_options {
    bool legacy_table;
    bool rename_table;
    const char *branch;
    bool replace;
    bool dry_run;
};

/* The operands, all read and found sound before anything is stored. */
struct input {
    struct context *context;
    struct line_file *export; /* else `history` has it */
    struct ingested history;
};

static void show_upload(size_t rows_sent, size_t row_count)
{
    console_progress("sent %zu of %zu rows", rows_sent, row_count);
}

static struct importer importer_for(struct context *context, const struct import_options *options)
{
    static const struct import_services services = {
        .ancestors = git_ancestors,
        .resolve_commit = git_resolve,
        .settle_host = host_settle,
        .progress = console_progress,
        .note = console_note,
        .warning = console_warning,
        .upload_progress = show_upload,
    };
    static const struct host unknown;
    const struct overrides *flags = &context->shared.overrides;
    struct row here = { .host = &unknown };

    environment_stamp_hosts(context->arena, flags->host, &(struct rows){ &here, 1 });

    struct host *assumed = ARENA_NEW(context->arena, struct host);

    *assumed = (struct host){ .label = here.host->label, .runner_label = here.host->runner_label };
    return (struct importer){ .arena = context->arena,
                              .services = &services,
                              .machine = assumed,
                              .repo = flags->repo,
                              .host = flags->host,
                              .branch = options->branch,
                              .replace = options->replace };
}

static bool changes_rows(const struct shared_options *shared, const struct import_options *options)
{
    return shared->source || shared->runtime || shared->benchmark_version || shared->better ||
           shared->overrides.variant || options->branch;
}

static bool check_usage(const struct context *context, const struct import_options *options,
                        struct error *err)
{
    if (options->rename_table && !options->legacy_table)
        return error_set(err, ERROR_USAGE, "--rename-table needs --legacy-table");
    if (options->legacy_table == (context->operands.count > 0))
        return error_set(err, ERROR_USAGE, "name either files or --legacy-table");
    if (options->legacy_table && (changes_rows(&context->shared, options) || options->replace))
        return error_set(err, ERROR_USAGE, "only --host and --repo change the rows of the table");
    return true;
}

static bool read_history(struct context *context, const char *path, const struct line_file *file,
                         struct ingested *history, struct error *err)
{
    struct strings paths = { &path, 1 };
    struct ingest_options reading;
    struct bytes copy;

    if (!file || text_equal(file->path, path))
        return context_read(context, &paths, history, err);
    if (!context_ingest_options(context, &reading, err) ||
        !file_read(context->arena, file->path, &copy, err) ||
        !ingest_bytes(context->arena, path, copy.data, copy.size, &reading, history, err))
        return false;
    console_warnings(&history->warnings);
    return true;
}

static bool read_input(struct context *context, const struct import_options *options,
                       const char *path, struct input *input, struct error *err)
{
    struct importer checker = importer_for(context, options);
    struct line_file *file = NULL;

    input->context = context;
    if (!path_is_folder(path) &&
        !line_file_open(context->arena, path, context->shared.encoding, &file, err))
        return false;
    if (!file || !restore_recognises(file))
        return read_history(context, path, file, &input->history, err);
    if (changes_rows(&context->shared, options) || context->shared.overrides.host)
        return error_set(err, ERROR_USAGE,
                         "an export is restored as it is: only --repo changes it");
    input->export = file;
    return options->dry_run || restore_file(&checker, file, err);
}

static bool stamp_history(void *self, const char *repo, struct rows *rows, struct error *err)
{
    struct input *input = self;
    struct environment nowhere = { .overrides = input->context->shared.overrides,
                                   .run.repo = repo };

    return environment_stamp(input->context->arena, &nowhere, input->history.checksum, rows, err);
}

static bool import_input(struct importer *importer, struct input *input, struct error *err)
{
    struct environment *environment;
    struct policy policy;
    enum better better;

    if (input->export)
        return restore_file(importer, input->export, err);
    if (!context_environment(input->context, &environment, err) ||
        !context_policy(input->context, &policy, err))
        return false;
    if (better_parse(input->context->shared.better, &better) && better != BETTER_NONE)
        history_overrule_direction(importer, &input->history.rows, better);

    struct foreign_history history = { .rows = input->history.rows,
                                       .commits = input->history.commits,
                                       .gated_repo = environment->run.repo,
                                       .base_branch = environment_base_branch(environment, &policy),
                                       .stamp = stamp_history,
                                       .self = input };

    return history_import(importer, &history, err);
}

static bool import_all(struct context *context, const struct import_options *options,
                       struct importer *importer, struct input *inputs, struct error *err)
{
    struct store *source;

    for (size_t i = 0; i < context->operands.count; i++)
        if (!import_input(importer, &inputs[i], err))
            return false;
    return !options->legacy_table || (context_store(context, &source, err) &&
                                      legacy_import(importer, source, options->rename_table, err));
}

static void report(struct context *context, const struct importer *importer,
                   const struct import_options *options)
{
    size_t known[RECORD_KIND_COUNT];
    bool any_known = false;

    if (options->dry_run) {
        buf_printf(&context->out, "read %s, and stored nothing\n",
                   records_in_words(context->arena, importer->seen));
        return;
    }
    for (size_t kind = 0; kind < RECORD_KIND_COUNT; kind++) {
        known[kind] = importer->seen[kind] - importer->added[kind];
        any_known = any_known || known[kind];
    }
    buf_printf(&context->out, "imported %s\n", records_in_words(context->arena, importer->added));
    if (any_known)
        buf_printf(&context->out, "already stored: %s\n", records_in_words(context->arena, known));
    if (options->rename_table)
        buf_add(&context->out, "the table is now perf_results_legacy, and perf_results the view\n");
    else if (options->legacy_table)
        console_note("the table is untouched and gets no new results; with --rename-table, "
                     "benchgate's view takes its name");
}

static bool run(struct context *context, const void *given, struct error *err)
{
    const struct import_options *options = given;
    struct arena *arena = context->arena;
    struct importer importer = importer_for(context, options);
    struct input *inputs = ARENA_ARRAY(arena, struct input, context->operands.count);

    if (!check_usage(context, options, err))
        return false;
    for (size_t i = 0; i < context->operands.count; i++)
        if (!read_input(context, options, context->operands.items[i], &inputs[i], err))
            return false;
    if (!options->dry_run && !(context_store(context, &importer.store, err) &&
                               store_begin(importer.store, TRANSACTION_WRITE, err)))
        return false;
    if (!import_all(context, options, &importer, inputs, err)) {
        if (importer.store && !store_has_transactions(importer.store) && importer.added[RECORD_ROW])
            console_warning("the import stopped part of the way; running it again completes it");
        return false;
    }
    if (importer.store && !store_end(importer.store, err))
        return false;
    importer_warn_of_no_baseline(&importer);
    report(context, &importer, options);
    return true;
}

#define OPTIONS struct import_options

static const struct option options[] = {
    FLAG_OPTION("legacy-table", OPTIONS, legacy_table, "copy js2il's table public.perf_results"),
    FLAG_OPTION("rename-table", OPTIONS, rename_table, "then let benchgate's view take its name"),
    TEXT_OPTION("branch", OPTIONS, branch, "NAME", "a history's branch (default: the base branch)"),
    FLAG_OPTION("replace", OPTIONS, replace, "overwrite stored rows that have other values"),
    FLAG_OPTION("dry-run", OPTIONS, dry_run, "read and count, and store nothing"),
    END_OF_OPTIONS,
};

static const OPTIONS defaults = { 0 };

const struct command import_command = {
    .name = "import",
    .summary = "bring in an export, or another tool's history",
    .usage = "FILE... [OPTION...]\n--legacy-table [--rename-table] [OPTION...]",
    .description =
        "Takes what \"export\" wrote, a github-action-benchmark data.js, asv's results\n"
        "folder, or rows that name their own commits; \"-\" is standard input. A history\n"
        "that names no machine gets this one's class, or --host. Repeating it changes\n"
        "nothing.",
    .examples = "benchgate import backup.jsonl.gz\n"
                "git show origin/gh-pages:dev/bench/data.js | benchgate import - --host ci\n"
                "benchgate import --legacy-table --rename-table",
    .takes = TAKES_INPUT | TAKES_DB | TAKES_CONFIG,
    .max_operands = ANY_NUMBER,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
