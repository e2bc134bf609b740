#include "ingester/ingester.h"

#include <string.h>
#include <sys/stat.h>

#include "base/sha256.h"
#include "ingester/hints.h"
#include "ingester/identity.h"
#include "ingester/naming.h"
#include "ingester/stale_reports.h"

/* What there was before a file was read, so that a bad one leaves nothing behind. */
struct checkpoint {
    size_t rows;
    size_t commits;
    size_t profiles;
    size_t warnings;
    size_t spans;
    size_t claims;
    size_t checksums;
};

static struct checkpoint checkpoint_of(const struct ingestion *ingestion)
{
    const struct ingested *out = ingestion->out;

    return (struct checkpoint){ out->rows.count,           out->commits.count,
                                out->profile_count,        out->warnings.count,
                                ingestion->spans.count,    ingestion->claim_count,
                                ingestion->checksums.count };
}

static void roll_back(struct ingestion *ingestion, const struct checkpoint *checkpoint)
{
    ingestion->out->rows.count = checkpoint->rows;
    ingestion->out->commits.count = checkpoint->commits;
    ingestion->out->profile_count = checkpoint->profiles;
    ingestion->out->warnings.count = checkpoint->warnings;
    ingestion->spans.count = checkpoint->spans;
    ingestion->claim_count = checkpoint->claims;
    ingestion->checksums.count = checkpoint->checksums;
}

static bool skip_or_fail(struct ingestion *ingestion, const struct checkpoint *checkpoint,
                         struct error *err)
{
    roll_back(ingestion, checkpoint);
    if (!ingestion->options->keep_going)
        return false;
    strings_add(ingestion->arena, &ingestion->out->skipped,
                arena_strdup(ingestion->arena, err->message));
    error_clear(err);
    return true;
}

/* Logs repeat the results that the reports beside them hold; profiles are read elsewhere. */
static bool is_plainly_not_results(const char *name)
{
    static const char *const patterns[] = {
        "*.html", "*.htm",    "*.css",       "*.svg",     "*.png",
        "*.log",  "*.pprof",  "*.prof",      "*.pb.gz",   "*.speedscope.json",
        "*.perf", "*.folded", "*.collapsed", "trace.out", "*.nettrace",
        "*.etl",  "*.zip",    "*.dll",       "*.exe",     "*.so",
    };

    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (text_matches(patterns[i], name))
            return true;
    return false;
}

static bool is_regular_file(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static void pass_over(struct ingestion *ingestion, const char *path)
{
    strings_add(ingestion->arena, &ingestion->out->passed_over,
                arena_strdup(ingestion->arena, path));
}

static bool read_found_file(struct ingestion *ingestion, const char *path, struct error *err)
{
    struct checkpoint checkpoint = checkpoint_of(ingestion);
    enum read_outcome outcome =
        is_regular_file(path) ? dispatch_file(ingestion, path, err) : READ_NOT_RESULTS;

    if (outcome == READ_NOT_RESULTS) {
        roll_back(ingestion, &checkpoint);
        error_clear(err);
        pass_over(ingestion, path);
    }
    return outcome != READ_FAILED || skip_or_fail(ingestion, &checkpoint, err);
}

/* Adds to `reports` a file that gave rows with no run of their own. */
static bool read_file_in_folder(struct ingestion *ingestion, const char *path,
                                struct strings *reports, struct error *err)
{
    const struct rows *rows = &ingestion->out->rows;
    size_t first = rows->count;

    if (is_plainly_not_results(path_base_name(path)))
        pass_over(ingestion, path);
    else if (!read_found_file(ingestion, path, err))
        return false;
    if (rows->count > first && !rows->items[first].run->run_id)
        strings_add(&ingestion->scratch, reports, path);
    return true;
}

static bool read_folder(struct ingestion *ingestion, const char *folder, struct error *err)
{
    struct checkpoint checkpoint = checkpoint_of(ingestion);
    struct strings names;
    struct strings reports = { 0 };

    if (!ingestion_visit(ingestion, folder))
        return true;

    enum read_outcome outcome = dispatch_whole_folder(ingestion, folder, err);

    if (outcome == READ_DONE)
        return true;
    if (outcome == READ_FAILED || !folder_list(&ingestion->scratch, folder, &names, err))
        return skip_or_fail(ingestion, &checkpoint, err);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = path_join(&ingestion->scratch, folder, names.items[i]);

        if (names.items[i][0] == '.' || text_equal(names.items[i], "node_modules"))
            continue;
        if (path_is_folder(path) ? !read_folder(ingestion, path, err)
                                 : !read_file_in_folder(ingestion, path, &reports, err))
            return false;
    }

    const char *warning = stale_reports_warning(&ingestion->scratch, folder, &reports);

    if (warning)
        strings_note(ingestion->arena, &ingestion->out->warnings, "%s", warning);
    return true;
}

/* For a folder that had no reports. Takes the logs that were passed over from `first` on. */
static bool read_logs(struct ingestion *ingestion, size_t first, struct error *err)
{
    struct strings *passed_over = &ingestion->out->passed_over;
    struct strings logs = { 0 };
    size_t count = passed_over->count;

    passed_over->count = first;
    for (size_t i = first; i < count; i++)
        if (text_ends_with(passed_over->items[i], ".log"))
            strings_add(&ingestion->scratch, &logs, passed_over->items[i]);
        else
            passed_over->items[passed_over->count++] = passed_over->items[i];
    for (size_t i = 0; i < logs.count; i++)
        if (!read_found_file(ingestion, logs.items[i], err))
            return false;
    return true;
}

static bool refuse_no_results(const struct ingestion *ingestion, const char *name,
                              struct error *err)
{
    const struct strings *passed_over = &ingestion->out->passed_over;
    const char *advice = NULL;

    for (size_t i = 0; i < passed_over->count && !advice; i++)
        advice = hint_for_path(passed_over->items[i]);
    error_record(err, ERROR_INPUT,
                 "found no results in \"%s\"; expected %s with at least one benchmark", name,
                 text_or(ingestion->options->source, "a report"));
    return error_hint(err, "%s", text_or(advice, FORMATS_HINT));
}

/* A path that was named must give results, unless an earlier path has given them already. */
static bool read_path(struct ingestion *ingestion, const char *path, struct error *err)
{
    struct checkpoint checkpoint = checkpoint_of(ingestion);
    size_t repeats = ingestion->repeat_count;
    size_t skipped = ingestion->out->skipped.count;
    size_t passed_over = ingestion->out->passed_over.count;

    if (path_is_folder(path)) {
        if (!read_folder(ingestion, path, err))
            return false;
        if (ingestion->out->rows.count == checkpoint.rows && ingestion->repeat_count == repeats &&
            !read_logs(ingestion, passed_over, err))
            return false;
    } else if (dispatch_file(ingestion, path, err) != READ_DONE) {
        return skip_or_fail(ingestion, &checkpoint, err);
    }
    if (ingestion->out->rows.count > checkpoint.rows || ingestion->repeat_count > repeats ||
        ingestion->out->skipped.count > skipped)
        return true;
    ingestion->out->is_not_results = true;
    refuse_no_results(ingestion, text_equal(path, "-") ? "stdin" : path, err);
    return skip_or_fail(ingestion, &checkpoint, err);
}

static bool check_source(struct ingestion *ingestion, struct error *err)
{
    const char *source = ingestion->options->source;
    struct strings known = { 0 };

    for (const struct format *const *format = formats; *format; format++)
        strings_note(&ingestion->scratch, &known, "%s", text_or((*format)->source, "custom"));
    if (!source || strings_contain(&known, source) || text_equal(source, "rows"))
        return true;

    const char *closest = text_closest(source, &known);

    error_record(err, ERROR_USAGE, "unknown source \"%s\"", source);
    if (closest)
        return error_hint(err, "did you mean \"%s\"?", closest);
    return error_hint(err, "the known ones are %s",
                      strings_join(&ingestion->scratch, &known, ", "));
}

/* Rows that were saved with their variant must not get it twice. */
static void apply_options(struct ingestion *ingestion, size_t first_row)
{
    const struct ingest_options *options = ingestion->options;
    const char *suffix =
        options->variant ? arena_printf(&ingestion->scratch, "@%s", options->variant) : NULL;

    for (size_t i = first_row; i < ingestion->out->rows.count; i++) {
        struct row *row = &ingestion->out->rows.items[i];

        if (options->runtime)
            row->runtime = options->runtime;
        if (suffix && !text_ends_with(row->runtime, suffix))
            row->runtime = arena_printf(ingestion->arena, "%s%s", row->runtime, suffix);
        if (options->benchmark_version)
            row->benchmark_version = options->benchmark_version;
    }
}

/* A row that has no direction although its unit implies one is descriptive on purpose. */
static void warn_of_undirected(struct ingestion *ingestion, size_t first_row)
{
    const struct rows *rows = &ingestion->out->rows;

    for (const struct row *row = rows->items + first_row; row < rows->items + rows->count; row++) {
        if (row->better != BETTER_NONE || !source_is_free_form(row->source) ||
            row_is_failure(row) || unit_lookup(row->unit).better != BETTER_NONE)
            continue;
        strings_note(ingestion->arena, &ingestion->out->warnings,
                     "metrics with no direction, such as \"%s\" of \"%s\", will not be gated; "
                     "--better lower or --better higher gives them one",
                     row->metric, row->name);
        return;
    }
}

static void count_files(struct ingestion *ingestion)
{
    struct ingested *out = ingestion->out;

    out->file_count += ingestion->checksums.count;
    if (out->checksum)
        strings_add(&ingestion->scratch, &ingestion->checksums, out->checksum);
    strings_sort(&ingestion->checksums);

    const char *all = strings_join(&ingestion->scratch, &ingestion->checksums, "\n");

    out->checksum = sha256_text(ingestion->arena, all, strlen(all));
}

static bool finish(struct ingestion *ingestion, size_t first_row, struct error *err)
{
    const struct strings *skipped = &ingestion->out->skipped;

    if (ingestion->out->rows.count == first_row && skipped->count)
        return error_set(err, ERROR_INPUT, "no input could be read: %s", skipped->items[0]);
    if (ingestion->out->rows.count == first_row)
        return error_set(err, ERROR_INPUT, "the input has no results");
    identity_choose_exports(ingestion);
    if (!saved_profiles_join(ingestion, err) || !naming_apply(ingestion, err))
        return false;
    apply_options(ingestion, first_row);
    if (ingestion->options->better == BETTER_NONE)
        warn_of_undirected(ingestion, first_row);
    identity_settle(ingestion);
    count_files(ingestion);
    return true;
}

bool ingest_paths(struct arena *arena, const struct strings *paths,
                  const struct ingest_options *options, struct ingested *out, struct error *err)
{
    struct ingestion ingestion = { .arena = arena, .options = options, .out = out };
    size_t first_row = out->rows.count;
    bool ok = check_source(&ingestion, err);

    for (size_t i = 0; ok && i < paths->count; i++)
        ok = read_path(&ingestion, paths->items[i], err);
    ok = ok && finish(&ingestion, first_row, err);
    arena_release(&ingestion.scratch);
    return ok;
}

bool ingest_bytes(struct arena *arena, const char *name, const char *data, size_t size,
                  const struct ingest_options *options, struct ingested *out, struct error *err)
{
    struct ingestion ingestion = { .arena = arena, .options = options, .out = out };
    struct bytes bytes = { arena_strndup(&ingestion.scratch, data, size), size };
    size_t first_row = out->rows.count;
    enum read_outcome outcome =
        check_source(&ingestion, err)
            ? dispatch_bytes(&ingestion, (struct input){ .name = name }, bytes, err)
            : READ_FAILED;
    bool ok = outcome == READ_DONE &&
              (out->rows.count > first_row || refuse_no_results(&ingestion, name, err)) &&
              finish(&ingestion, first_row, err);

    out->is_not_results = outcome == READ_NOT_RESULTS;
    arena_release(&ingestion.scratch);
    return ok;
}

const char *ingest_default_input(const char *source)
{
    for (const struct format *const *format = formats; source && *format; format++)
        if (text_equal((*format)->source, source) && (*format)->default_input)
            return (*format)->default_input;
    return NULL;
}
