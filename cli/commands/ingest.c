#include "base/escape.h"
#include "base/file.h"
#include "base/map.h"
#include "base/row_json.h"
#include "base/sha256.h"
#include "ci/git.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/preview.h"
#include "store/upload.h"

/* Enough to link up with the last measured commit, so that shallow clones can be gated later. */
enum { RECORDED_ANCESTORS = 50, MOST_FILES_NAMED = 3 };

struct ingest_command_options {
    struct strings inputs;
    bool dry_run;
    const char *format;
    bool keep_going;
    bool replace;
    const char *unsent;
};

#define OPTIONS struct ingest_command_options

static const struct option options[] = {
    LIST_OPTION("input", OPTIONS, inputs, "PATH", "the same as a PATH"),
    FLAG_OPTION("dry-run", OPTIONS, dry_run, "show the rows and store nothing"),
    CHOICE_OPTION("format", OPTIONS, format, "text|jsonl|csv", "how --dry-run shows them"),
    FLAG_OPTION("keep-going", OPTIONS, keep_going, "skip a bad file and store the others"),
    FLAG_OPTION("replace", OPTIONS, replace, "overwrite stored rows that have other values"),
    TEXT_OPTION("unsent", OPTIONS, unsent, "FILE", "where to save the rows if the database fails"),
    END_OF_OPTIONS,
};

static bool choose_paths(struct context *context, const OPTIONS *chosen, struct strings *paths,
                         struct error *err)
{
    const char *usual = ingest_default_input(context->shared.source);

    *paths = context->operands;
    for (size_t i = 0; i < chosen->inputs.count; i++)
        strings_add(context->arena, paths, chosen->inputs.items[i]);
    if (!paths->count && usual)
        strings_add(context->arena, paths, usual);
    if (paths->count)
        return true;
    error_record(err, ERROR_USAGE, "no input was given");
    return error_hint(err, "name files or folders, or \"-\" for standard input");
}

static void note_unused_files(struct arena *arena, const struct ingested *input)
{
    struct strings named = input->passed_over;

    for (size_t i = 0; i < input->skipped.count; i++)
        console_warning("skipped: %s", input->skipped.items[i]);
    if (named.count > MOST_FILES_NAMED)
        named.count = MOST_FILES_NAMED;
    if (named.count)
        console_note("passed over %zu file%s with no results to read: %s%s",
                     input->passed_over.count, text_plural(input->passed_over.count),
                     strings_join(arena, &named, ", "),
                     named.count < input->passed_over.count ? ", ..." : "");
}

static bool read_and_stamp(struct context *context, const OPTIONS *chosen,
                           const struct strings *paths, struct ingested *input, struct error *err)
{
    struct ingest_options reading;
    struct environment *environment;

    if (!context_ingest_options(context, &reading, err))
        return false;
    reading.keep_going = chosen->keep_going;
    if (!ingest_paths(context->arena, paths, &reading, input, err))
        return false;
    console_warnings(&input->warnings);
    note_unused_files(context->arena, input);
    if (!context_environment(context, &environment, err))
        return false;
    if (!environment_stamp(context->arena, environment, input->checksum, &input->rows, err))
        return false;
    console_notes(&environment->notes);
    /* A stranger's file could otherwise rewrite the history that baselines are chosen by. */
    if (environment->untrusted_input)
        input->commits = (struct commits){ 0 };
    return true;
}

static bool run(struct context *context, const void *given, struct error *err)
{
    const OPTIONS *chosen = given;
    struct ingested input = { 0 };
    struct strings paths;

    if (!chosen->dry_run && !text_equal(chosen->format, "text"))
        return error_set(err, ERROR_USAGE, "--format %s needs --dry-run", chosen->format);
    if (!choose_paths(context, chosen, &paths, err) ||
        !read_and_stamp(context, chosen, &paths, &input, err))
        return false;
    if (chosen->dry_run)
        return preview_rows(context, &input.rows, chosen->format, err);
    return error_set(err, ERROR_USAGE, "storing needs the store layer; use --dry-run");
}

static const OPTIONS defaults = { .format = "text" };

const struct command ingest_command = {
    .name = "ingest",
    .summary = "store benchmark results, with their commit and host",
    .usage = "PATH... [options]\n--source NAME [--input PATH] [options]",
    .description = "Reads files, folders, gzip and standard input (\"-\"), recognises each\n"
                   "harness by content, and stores all the rows in one transaction. Repeating\n"
                   "it changes nothing. If the database fails, the rows are saved to a file\n"
                   "that a later ingest takes, and the exit status is 3.",
    .examples = "benchgate ingest BenchmarkDotNet.Artifacts/results\n"
                "node bench.mjs | benchgate ingest - --variant windows\n"
                "benchgate ingest target/criterion --dry-run\n"
                "benchgate ingest results.json --dry-run --format jsonl > rows.jsonl",
    .takes = TAKES_INPUT | TAKES_COMMIT | TAKES_RUN | TAKES_DB | TAKES_CONFIG,
    .max_operands = ANY_NUMBER,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
