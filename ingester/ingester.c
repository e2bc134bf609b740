#include "ingester/ingester.h"

#include <string.h>

#include "base/sha256.h"
#include "ingester/dispatch.h"
#include "ingester/exports.h"
#include "ingester/identity.h"
#include "ingester/naming.h"
#include "ingester/repeats.h"
#include "ingester/saved_profiles.h"
#include "ingester/suite_titles.h"
#include "ingester/walk.h"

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
static const char *runtime_as_asked(struct ingestion *ingestion, const char *runtime,
                                    const char *suffix)
{
    runtime = text_or(ingestion->options->runtime, runtime);
    if (!suffix || text_ends_with(runtime, suffix))
        return runtime;
    return arena_printf(ingestion->arena, "%s%s", runtime, suffix);
}

static void apply_options(struct ingestion *ingestion, size_t first_row)
{
    const struct ingest_options *options = ingestion->options;
    const char *suffix =
        options->variant ? arena_printf(&ingestion->scratch, "@%s", options->variant) : NULL;

    for (size_t i = first_row; i < ingestion->out->rows.count; i++) {
        struct row *row = &ingestion->out->rows.items[i];

        row->runtime = runtime_as_asked(ingestion, row->runtime, suffix);
        if (options->benchmark_version)
            row->benchmark_version = options->benchmark_version;
    }
    for (size_t i = 0; i < ingestion->spans.count; i++) {
        struct former *former = &ingestion->spans.items[i].former;

        if (former->runtime)
            former->runtime = runtime_as_asked(ingestion, former->runtime, suffix);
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
    exports_choose(ingestion);
    suite_titles_apply(ingestion);
    if (!repeats_pool(ingestion, err) || !saved_profiles_join(ingestion, err) ||
        !naming_apply(ingestion, err))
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
    struct ingestion ingestion = {
        .arena = arena, .options = options, .out = out, .read_file = dispatch_file
    };
    size_t first_row = out->rows.count;
    bool ok = check_source(&ingestion, err);

    for (size_t i = 0; ok && i < paths->count; i++)
        ok = walk_path(&ingestion, paths->items[i], err);
    ok = ok && finish(&ingestion, first_row, err);
    arena_release(&ingestion.scratch);
    return ok;
}

bool ingest_bytes(struct arena *arena, const char *name, const char *data, size_t size,
                  const struct ingest_options *options, struct ingested *out, struct error *err)
{
    struct ingestion ingestion = {
        .arena = arena, .options = options, .out = out, .read_file = dispatch_file
    };
    struct bytes bytes = { arena_strndup(&ingestion.scratch, data, size), size };
    size_t first_row = out->rows.count;
    enum read_outcome outcome =
        check_source(&ingestion, err)
            ? dispatch_bytes(&ingestion, (struct input){ .name = name }, bytes, err)
            : READ_FAILED;
    bool ok = outcome == READ_DONE &&
              (out->rows.count > first_row || walk_refuse_no_results(&ingestion, name, err)) &&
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
