#include "base/escape.h"
#include "base/file.h"
#include "base/map.h"
#include "ci/git.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/preview.h"
#include "cli/profiles.h"
#include "cli/reports.h"
#include "cli/unsent.h"
#include "store/upload.h"

enum { MOST_FILES_NAMED = 3 };

struct ingest_command_options {
    struct strings inputs;
    struct strings profiles;
    bool dry_run;
    const char *format;
    bool keep_going;
    bool replace;
    const char *unsent;
    const char *artifact;
    bool keep_report;
};

#define OPTIONS struct ingest_command_options

static const struct option options[] = {
    LIST_OPTION("input", OPTIONS, inputs, "PATH", "the same as a PATH"),
    LIST_OPTION("profile", OPTIONS, profiles, "SCENARIO=FILE", "store a profile with the run"),
    FLAG_OPTION("dry-run", OPTIONS, dry_run, "show the rows and store nothing"),
    CHOICE_OPTION("format", OPTIONS, format, "text|jsonl|csv", "how --dry-run shows them"),
    FLAG_OPTION("keep-going", OPTIONS, keep_going, "skip a bad file and store the others"),
    FLAG_OPTION("replace", OPTIONS, replace, "overwrite stored rows that have other values"),
    TEXT_OPTION("unsent", OPTIONS, unsent, "FILE", "where to save the rows if the database fails"),
    TEXT_OPTION("artifact", OPTIONS, artifact, "NAME", "the CI artifact that has the reports"),
    FLAG_OPTION("keep-report", OPTIONS, keep_report,
                "store the reports too, with any secrets in them"),
    END_OF_OPTIONS,
};

static bool choose_paths(struct context *context, const OPTIONS *chosen, struct strings *paths,
                         struct error *err)
{
    const char *usual = ingest_default_input(context->shared.source);

    *paths = context->operands;
    for (size_t i = 0; i < chosen->inputs.count; i++)
        strings_add(context->arena, paths, chosen->inputs.items[i]);
    if (!paths->count && usual) {
        const char *top = path_exists(usual) ? NULL : git_top_folder(context->arena);

        strings_add(context->arena, paths, top ? path_join(context->arena, top, usual) : usual);
    }
    if (paths->count)
        return true;
    error_record(err, ERROR_USAGE, "no input was given");
    return error_hint(err, "name files or folders, or \"-\" for standard input");
}

static void note_unused_files(struct arena *arena, const struct ingested *input)
{
    struct strings named = { 0 };

    /* Profiles have a note of their own. */
    for (size_t i = 0; i < input->passed_over.count; i++)
        if (!profile_file_stem(arena, input->passed_over.items[i]))
            strings_add(arena, &named, input->passed_over.items[i]);

    size_t count = named.count;

    for (size_t i = 0; i < input->skipped.count; i++)
        console_warning("skipped: %s", input->skipped.items[i]);
    if (named.count > MOST_FILES_NAMED)
        named.count = MOST_FILES_NAMED;
    if (named.count)
        console_note("passed over %zu file%s with no results to read: %s%s", count,
                     text_plural(count), strings_join(arena, &named, ", "),
                     named.count < count ? ", ..." : "");
}

static bool read_and_stamp(struct context *context, const OPTIONS *chosen,
                           const struct strings *paths, struct ingested *input, struct error *err)
{
    struct ingest_options reading;
    struct environment *environment;

    if (!context_ingest_options(context, &reading, err))
        return false;
    reading.keep_going = chosen->keep_going;
    reading.keeps_reports = chosen->keep_report;
    if (!ingest_paths(context->arena, paths, &reading, input, err))
        return false;
    console_warnings(&input->warnings);
    note_unused_files(context->arena, input);
    if (!context_environment(context, &environment, err))
        return false;
    if (!environment_stamp(context->arena, environment, input->checksum, &input->rows, err))
        return false;
    console_notes(&environment->notes);
    if (chosen->artifact)
        rows_name_artifact(context->arena, &input->rows, chosen->artifact);
    /* A stranger's file could otherwise rewrite the history that baselines are chosen by. */
    if (environment->untrusted_input)
        input->commits = (struct commits){ 0 };
    return true;
}

/* Git's account of a commit comes before the input's. The last row is of the latest run. */
static struct commits commits_to_record(struct arena *arena, const struct ingested *input)
{
    const char *sha = input->rows.items[input->rows.count - 1].run->sha;
    struct commits lists[] = { { 0 }, input->commits };
    struct commits all = { 0 };
    struct map seen = { 0 };

    if (sha)
        lists[0] = git_ancestors(arena, sha, RECORDED_ANCESTORS);
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t i = 0; i < lists[list].count; i++)
            if (map_intern(arena, &seen, lists[list].items[i].sha) == all.count)
                *ARENA_PUSH(arena, all.items, all.count) = lists[list].items[i];
    return all;
}

static void show_progress(size_t rows_sent, size_t row_count)
{
    console_progress("sent %zu of %zu rows", rows_sent, row_count);
}

static void report_outcome(struct context *context, const struct rows *rows,
                           const struct upload_outcome *outcome)
{
    struct buf *out = &context->out;

    buf_printf(out, "%s %s as ", outcome->unchanged == rows->count ? "already had" : "stored",
               preview_counts(context->arena, rows));
    escape_terminal(out, preview_runs(context->arena, rows));
    if (outcome->stored != rows->count && outcome->unchanged != rows->count)
        buf_printf(out, ": %zu new, %zu unchanged, %zu replaced", outcome->stored,
                   outcome->unchanged, outcome->replaced);
    buf_add_char(out, '\n');
    if (outcome->profiles)
        buf_printf(out, "stored %zu profile%s\n", outcome->profiles,
                   text_plural(outcome->profiles));
}

/* Says so when the run that was stored will be of less use than its maker may think. */
static void note_limited_use(struct arena *arena, const struct provenance *run)
{
    const char *edited = run->dirty ? git_checkout(arena).edited : NULL;

    if (!run->sha)
        console_warning("the run has no commit, so it cannot be gated or be an ancestor in a "
                        "baseline; ingest inside the repository, or pass --sha and --branch");
    else if (edited)
        console_note("tracked files such as \"%s\" are edited, so this run is compared with HEAD "
                     "and never enters a baseline",
                     edited);
}

static bool store_rows(struct context *context, const OPTIONS *chosen, const struct ingested *input,
                       const struct profile_uploads *profiles, struct error *err)
{
    const struct provenance *last_run = input->rows.items[input->rows.count - 1].run;
    struct upload upload = { .rows = input->rows,
                             .commits = commits_to_record(context->arena, input),
                             .repo = last_run->repo,
                             .replace = chosen->replace,
                             .profiles = *profiles,
                             .progress = show_progress };
    struct upload_outcome outcome = { 0 };

    if (!upload_or_save(context, chosen->unsent, &upload, &outcome, err))
        return false;
    report_outcome(context, &input->rows, &outcome);
    note_limited_use(context->arena, last_run);
    if (chosen->artifact && outcome.unchanged && !chosen->replace)
        console_note("rows that were stored already keep the artifact that they had, if any; "
                     "--replace gives them this one");
    return true;
}

static bool run(struct context *context, const void *given, struct error *err)
{
    const OPTIONS *chosen = given;
    struct ingested input = { 0 };
    struct attachments profiles;
    struct profile_uploads uploads;
    struct packed_reports reports = { 0 };
    struct strings paths;

    if (chosen->artifact && !*chosen->artifact)
        return error_set(err, ERROR_USAGE, "option --artifact needs a name");
    if (!chosen->dry_run && !text_equal(chosen->format, "text"))
        return error_set(err, ERROR_USAGE, "--format %s needs --dry-run", chosen->format);
    if (!choose_paths(context, chosen, &paths, err) ||
        !read_and_stamp(context, chosen, &paths, &input, err) ||
        !profiles_collect(context, &paths, &chosen->profiles, &input.rows, &profiles, err) ||
        !profiles_restore(context->arena, &input, &profiles, err))
        return false;
    profiles_announce(context->arena, &profiles);
    if (chosen->dry_run)
        return preview_rows(context, &input.rows, chosen->format, err);
    return profiles_pack(context, &profiles, &uploads, err) &&
           (!chosen->keep_report || reports_pack(context->arena, &input, &reports, err)) &&
           store_rows(context, chosen, &input, &uploads, err) &&
           reports_keep(context, &reports, err);
}

static const OPTIONS defaults = { .format = "text" };

const struct command ingest_command = {
    .name = "ingest",
    .summary = "store benchmark results, with their commit and host",
    .usage = "PATH... [OPTION...]\n--source NAME [--input PATH] [OPTION...]",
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
