#include "ingester/ingester.h"

#include <string.h>
#include <sys/stat.h>

#include "base/sha256.h"
#include "ingester/identity.h"
#include "ingester/leftovers.h"
#include "ingester/lookalikes.h"
#include "ingester/naming.h"

/* What there was before a file was read, so that a bad one leaves nothing behind. */
struct mark {
    size_t rows;
    size_t commits;
    size_t profiles;
    size_t warnings;
    size_t spans;
    size_t claims;
    size_t checksums;
};

static struct mark mark_of(const struct harvest *harvest)
{
    const struct ingested *out = harvest->out;

    return (struct mark){ out->rows.count,         out->commits.count,   out->profile_count,
                          out->warnings.count,     harvest->spans.count, harvest->claim_count,
                          harvest->checksums.count };
}

static void go_back(struct harvest *harvest, const struct mark *mark)
{
    harvest->out->rows.count = mark->rows;
    harvest->out->commits.count = mark->commits;
    harvest->out->profile_count = mark->profiles;
    harvest->out->warnings.count = mark->warnings;
    harvest->spans.count = mark->spans;
    harvest->claim_count = mark->claims;
    harvest->checksums.count = mark->checksums;
}

static bool skip_or_fail(struct harvest *harvest, const struct mark *mark, struct error *err)
{
    go_back(harvest, mark);
    if (!harvest->options->keep_going)
        return false;
    strings_add(harvest->arena, &harvest->out->skipped, arena_strdup(harvest->arena, err->message));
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

static void pass_over(struct harvest *harvest, const char *path)
{
    strings_add(harvest->arena, &harvest->out->passed_over, arena_strdup(harvest->arena, path));
}

static bool read_found_file(struct harvest *harvest, const char *path, struct error *err)
{
    struct mark mark = mark_of(harvest);
    enum read_outcome outcome =
        is_regular_file(path) ? harvest_file(harvest, path, err) : READ_NOT_RESULTS;

    if (outcome == READ_NOT_RESULTS) {
        go_back(harvest, &mark);
        error_clear(err);
        pass_over(harvest, path);
    }
    return outcome != READ_FAILED || skip_or_fail(harvest, &mark, err);
}

/* Adds to `reports` a file that gave rows with no run of their own. */
static bool read_file_in_folder(struct harvest *harvest, const char *path, struct strings *reports,
                                struct error *err)
{
    const struct rows *rows = &harvest->out->rows;
    size_t first = rows->count;

    if (is_plainly_not_results(path_base_name(path)))
        pass_over(harvest, path);
    else if (!read_found_file(harvest, path, err))
        return false;
    if (rows->count > first && !rows->items[first].run->run_id)
        strings_add(&harvest->scratch, reports, path);
    return true;
}

static bool read_folder(struct harvest *harvest, const char *folder, struct error *err)
{
    struct mark mark = mark_of(harvest);
    struct strings names;
    struct strings reports = { 0 };

    if (!harvest_visit(harvest, folder))
        return true;

    enum read_outcome outcome = harvest_whole_folder(harvest, folder, err);

    if (outcome == READ_DONE)
        return true;
    if (outcome == READ_FAILED || !folder_list(&harvest->scratch, folder, &names, err))
        return skip_or_fail(harvest, &mark, err);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = path_join(&harvest->scratch, folder, names.items[i]);

        if (names.items[i][0] == '.' || text_equal(names.items[i], "node_modules"))
            continue;
        if (path_is_folder(path) ? !read_folder(harvest, path, err)
                                 : !read_file_in_folder(harvest, path, &reports, err))
            return false;
    }

    const char *warning = leftovers_warning(&harvest->scratch, folder, &reports);

    if (warning)
        strings_note(harvest->arena, &harvest->out->warnings, "%s", warning);
    return true;
}

/* For a folder that had no reports. Takes the logs that were passed over from `first` on. */
static bool read_logs(struct harvest *harvest, size_t first, struct error *err)
{
    struct strings *passed_over = &harvest->out->passed_over;
    struct strings logs = { 0 };
    size_t count = passed_over->count;

    passed_over->count = first;
    for (size_t i = first; i < count; i++)
        if (text_ends_with(passed_over->items[i], ".log"))
            strings_add(&harvest->scratch, &logs, passed_over->items[i]);
        else
            passed_over->items[passed_over->count++] = passed_over->items[i];
    for (size_t i = 0; i < logs.count; i++)
        if (!read_found_file(harvest, logs.items[i], err))
            return false;
    return true;
}

static bool refuse_no_results(const struct harvest *harvest, const char *name, struct error *err)
{
    const struct strings *passed_over = &harvest->out->passed_over;
    const char *advice = NULL;

    for (size_t i = 0; i < passed_over->count && !advice; i++)
        advice = lookalike_of_path(passed_over->items[i]);
    error_record(err, ERROR_INPUT,
                 "found no results in \"%s\"; expected %s with at least one benchmark", name,
                 text_or(harvest->options->source, "a report"));
    return error_hint(err, "%s", text_or(advice, FORMATS_HINT));
}

/* A path that was named must give results, unless an earlier path has given them already. */
static bool read_path(struct harvest *harvest, const char *path, struct error *err)
{
    struct mark mark = mark_of(harvest);
    size_t repeats = harvest->repeat_count;
    size_t skipped = harvest->out->skipped.count;
    size_t passed_over = harvest->out->passed_over.count;

    if (path_is_folder(path)) {
        if (!read_folder(harvest, path, err))
            return false;
        if (harvest->out->rows.count == mark.rows && harvest->repeat_count == repeats &&
            !read_logs(harvest, passed_over, err))
            return false;
    } else if (harvest_file(harvest, path, err) != READ_DONE) {
        return skip_or_fail(harvest, &mark, err);
    }
    if (harvest->out->rows.count > mark.rows || harvest->repeat_count > repeats ||
        harvest->out->skipped.count > skipped)
        return true;
    harvest->out->is_not_results = true;
    refuse_no_results(harvest, text_equal(path, "-") ? "stdin" : path, err);
    return skip_or_fail(harvest, &mark, err);
}

static bool check_source(struct harvest *harvest, struct error *err)
{
    const char *source = harvest->options->source;
    struct strings known = { 0 };

    for (const struct format *const *format = formats; *format; format++)
        strings_note(&harvest->scratch, &known, "%s", text_or((*format)->source, "custom"));
    if (!source || strings_contain(&known, source) || text_equal(source, "rows"))
        return true;

    const char *closest = text_closest(source, &known);

    error_record(err, ERROR_USAGE, "unknown source \"%s\"", source);
    if (closest)
        return error_hint(err, "did you mean \"%s\"?", closest);
    return error_hint(err, "the known ones are %s", strings_join(&harvest->scratch, &known, ", "));
}

/* Rows that were saved with their variant must not get it twice. */
static void apply_options(struct harvest *harvest, size_t first_row)
{
    const struct ingest_options *options = harvest->options;
    const char *suffix =
        options->variant ? arena_printf(&harvest->scratch, "@%s", options->variant) : NULL;

    for (size_t i = first_row; i < harvest->out->rows.count; i++) {
        struct row *row = &harvest->out->rows.items[i];

        if (options->runtime)
            row->runtime = options->runtime;
        if (suffix && !text_ends_with(row->runtime, suffix))
            row->runtime = arena_printf(harvest->arena, "%s%s", row->runtime, suffix);
        if (options->benchmark_version)
            row->benchmark_version = options->benchmark_version;
    }
}

/* A row that has no direction although its unit implies one is descriptive on purpose. */
static void warn_of_undirected(struct harvest *harvest, size_t first_row)
{
    const struct rows *rows = &harvest->out->rows;

    for (const struct row *row = rows->items + first_row; row < rows->items + rows->count; row++) {
        if (row->better != BETTER_NONE || !source_is_free_form(row->source) ||
            row_is_failure(row) || unit_lookup(row->unit).better != BETTER_NONE)
            continue;
        strings_note(harvest->arena, &harvest->out->warnings,
                     "metrics with no direction, such as \"%s\" of \"%s\", will not be gated; "
                     "--better lower or --better higher gives them one",
                     row->metric, row->name);
        return;
    }
}

static void count_files(struct harvest *harvest)
{
    struct ingested *out = harvest->out;

    out->file_count += harvest->checksums.count;
    if (out->checksum)
        strings_add(&harvest->scratch, &harvest->checksums, out->checksum);
    strings_sort(&harvest->checksums);

    const char *all = strings_join(&harvest->scratch, &harvest->checksums, "\n");

    out->checksum = sha256_text(harvest->arena, all, strlen(all));
}

static bool finish(struct harvest *harvest, size_t first_row, struct error *err)
{
    const struct strings *skipped = &harvest->out->skipped;

    if (harvest->out->rows.count == first_row && skipped->count)
        return error_set(err, ERROR_INPUT, "no input could be read: %s", skipped->items[0]);
    if (harvest->out->rows.count == first_row)
        return error_set(err, ERROR_INPUT, "the input has no results");
    identity_choose_exports(harvest);
    if (!harvest_join_profiles(harvest, err) || !naming_apply(harvest, err))
        return false;
    apply_options(harvest, first_row);
    if (harvest->options->better == BETTER_NONE)
        warn_of_undirected(harvest, first_row);
    identity_settle(harvest);
    count_files(harvest);
    return true;
}

bool ingest_paths(struct arena *arena, const struct strings *paths,
                  const struct ingest_options *options, struct ingested *out, struct error *err)
{
    struct harvest harvest = { .arena = arena, .options = options, .out = out };
    size_t first_row = out->rows.count;
    bool ok = check_source(&harvest, err);

    for (size_t i = 0; ok && i < paths->count; i++)
        ok = read_path(&harvest, paths->items[i], err);
    ok = ok && finish(&harvest, first_row, err);
    arena_release(&harvest.scratch);
    return ok;
}

bool ingest_bytes(struct arena *arena, const char *name, const char *data, size_t size,
                  const struct ingest_options *options, struct ingested *out, struct error *err)
{
    struct harvest harvest = { .arena = arena, .options = options, .out = out };
    struct bytes bytes = { arena_strndup(&harvest.scratch, data, size), size };
    size_t first_row = out->rows.count;
    enum read_outcome outcome =
        check_source(&harvest, err)
            ? harvest_bytes(&harvest, (struct input){ .name = name }, bytes, err)
            : READ_FAILED;
    bool ok = outcome == READ_DONE &&
              (out->rows.count > first_row || refuse_no_results(&harvest, name, err)) &&
              finish(&harvest, first_row, err);

    out->is_not_results = outcome == READ_NOT_RESULTS;
    arena_release(&harvest.scratch);
    return ok;
}

const char *ingest_default_input(const char *source)
{
    for (const struct format *const *format = formats; source && *format; format++)
        if (text_equal((*format)->source, source) && (*format)->default_input)
            return (*format)->default_input;
    return NULL;
}
