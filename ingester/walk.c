#include "ingester/walk.h"

#include <sys/stat.h>

#include "ingester/dispatch.h"
#include "ingester/hints.h"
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

bool walk_refuse_no_results(const struct ingestion *ingestion, const char *name, struct error *err)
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

bool walk_path(struct ingestion *ingestion, const char *path, struct error *err)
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
    walk_refuse_no_results(ingestion, text_equal(path, "-") ? "stdin" : path, err);
    return skip_or_fail(ingestion, &checkpoint, err);
}
