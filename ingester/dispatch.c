/* Hands one file or folder to the formats that recognise it. */
#include <stdlib.h>
#include <string.h>

#include "base/sha256.h"
#include "base/words.h"
#include "ingester/documents.h"
#include "ingester/harvest.h"
#include "ingester/lookalikes.h"

struct dispatch {
    struct harvest *harvest;
    struct arena arena;
    struct input in;
    struct prose prose;
    const char *checksum;
    const struct report_file *file;
    struct reading **readings;
    size_t reading_count;
    const struct format *unwanted; /* recognised the file, but --source names another */
    struct json_cursor damage;     /* the first in JSON that no format recognised */
    const struct format *blamed;
    bool is_not_results;
};

bool harvest_visit(struct harvest *harvest, const char *path)
{
    char *real = realpath(path, NULL);
    size_t known = harvest->paths_read.count;
    bool is_new = !real || map_intern(&harvest->scratch, &harvest->paths_read, real) == known;

    free(real);
    harvest->repeat_count += !is_new;
    return is_new;
}

/* The map outlives the entries of a file that --keep-going took back. */
static bool has_content(const struct harvest *harvest, const char *checksum)
{
    size_t place;

    return map_get(&harvest->contents_read, checksum, &place) && place < harvest->checksums.count &&
           text_equal(harvest->checksums.items[place], checksum);
}

const struct report_file *harvest_count_file(struct harvest *harvest, const char *name,
                                             const char *checksum)
{
    struct report_file *file = ARENA_NEW(harvest->arena, struct report_file);

    file->name = arena_strdup(harvest->arena, path_base_name(name));
    file->sha256 = arena_strdup(harvest->arena, checksum);
    map_put(&harvest->scratch, &harvest->contents_read, file->sha256, harvest->checksums.count);
    strings_add(&harvest->scratch, &harvest->checksums, file->sha256);
    return file;
}

static bool is_wanted(const struct harvest *harvest, const struct format *format)
{
    const char *source = harvest->options->source;

    return !source || !format->source || text_equal(source, format->source);
}

static struct reading *reading_for(struct dispatch *dispatch, const struct format *format)
{
    for (size_t i = 0; i < dispatch->reading_count; i++)
        if (dispatch->readings[i]->format == format)
            return dispatch->readings[i];
    if (!dispatch->file)
        dispatch->file =
            harvest_count_file(dispatch->harvest, dispatch->in.name, dispatch->checksum);

    struct reading *reading = ARENA_NEW(&dispatch->arena, struct reading);

    *reading = (struct reading){ .harvest = dispatch->harvest,
                                 .format = format,
                                 .name = dispatch->in.name,
                                 .file = dispatch->file };
    *ARENA_PUSH(&dispatch->arena, dispatch->readings, dispatch->reading_count) = reading;
    return reading;
}

static bool stop(struct dispatch *dispatch, struct reading *reading, bool ok, struct error *err)
{
    if (reading_stop(reading, ok, err))
        return true;
    dispatch->is_not_results = reading->has_declined;
    dispatch->blamed = reading->has_declined ? NULL : reading->format;
    return false;
}

static const struct format *format_of_document(const cJSON *root)
{
    for (const struct format *const *format = formats; root && *format; format++)
        if ((*format)->recognises_json && (*format)->recognises_json(root))
            return *format;
    return NULL;
}

/* Says which of a stream's documents an error is in. Returns false. */
static bool blame_document(const struct input *in, const struct document *document,
                           struct error *err)
{
    size_t line = 1;

    if (document->start == in->text + strspn(in->text, " \t\n") &&
        !document->cursor.at[strspn(document->cursor.at, " \t\n")])
        return false;
    for (const char *at = in->text; at < document->start; at++)
        line += *at == '\n';
    return error_wrap(err, "line %zu", line);
}

static bool read_document(struct dispatch *dispatch, const struct document *document,
                          struct arena *scratch, struct error *err)
{
    const struct format *format = format_of_document(document->root);

    if (!format) {
        if (document->is_surely_json && !dispatch->damage.fault)
            dispatch->damage = document->cursor;
        return true;
    }
    if (dispatch->damage.fault) {
        /* What is indented may be a piece of the damaged document, and look like another format. */
        dispatch->blamed = document->start[-1] == '\n' ? format : NULL;
        return json_blame(&dispatch->damage, dispatch->in.text, err);
    }
    if (document->cursor.fault) {
        dispatch->blamed = format;
        return json_blame(&document->cursor, dispatch->in.text, err);
    }
    prose_leave_out(&dispatch->prose, &dispatch->in, document);
    if (!is_wanted(dispatch->harvest, format)) {
        dispatch->unwanted = format;
        return true;
    }

    struct reading *reading = reading_for(dispatch, format);
    struct reader *reader = reading_start(reading, scratch, &dispatch->in);

    return stop(dispatch, reading, format->parse_json(reader, document->root, err), err) ||
           blame_document(&dispatch->in, document, err);
}

static bool read_documents(struct dispatch *dispatch, struct error *err)
{
    struct documents documents = { .in = &dispatch->in };
    struct document document;
    bool ok = true;

    for (bool is_found = true; ok && is_found;) {
        struct arena scratch = { 0 };

        is_found = documents_next(&documents, &scratch, &document);
        ok = !is_found || read_document(dispatch, &document, &scratch, err);
        arena_release(&scratch);
    }
    if (ok && dispatch->reading_count && dispatch->damage.fault) {
        dispatch->blamed = dispatch->readings[0]->format;
        return json_blame(&dispatch->damage, dispatch->in.text, err);
    }
    for (size_t i = 0; ok && i < dispatch->reading_count; i++) {
        struct reading *reading = dispatch->readings[i];

        if (reading->format->finish_json) {
            struct reader *reader = reading_start(reading, &reading->arena, &dispatch->in);

            ok = stop(dispatch, reading, reading->format->finish_json(reader, err), err);
        }
    }
    return ok;
}

static bool offer_text(struct dispatch *dispatch, const struct format *format, struct error *err)
{
    if (!format->recognises_text || !format->recognises_text(&dispatch->in))
        return true;
    if (!is_wanted(dispatch->harvest, format)) {
        dispatch->unwanted = format;
        return true;
    }

    struct reading *reading = reading_for(dispatch, format);
    struct reader *reader = reading_start(reading, &reading->arena, &dispatch->in);

    return stop(dispatch, reading, format->parse_text(reader, &dispatch->in, err), err);
}

static bool read_text(struct dispatch *dispatch, struct error *err)
{
    for (const struct format *const *format = formats; *format; format++)
        if ((*format)->is_whole_text && !offer_text(dispatch, *format, err))
            return false;
    if (dispatch->reading_count)
        return true;
    for (const struct format *const *format = formats; *format; format++)
        if (!(*format)->is_whole_text && !offer_text(dispatch, *format, err))
            return false;
    return true;
}

/*
 * A log may hold one harness's JSON and another's console lines. The lines of a harness whose JSON
 * is there only repeat it.
 */
static bool read_prose(struct dispatch *dispatch, struct error *err)
{
    struct strings sources = { 0 };

    for (size_t i = 0; i < dispatch->reading_count; i++)
        if (dispatch->readings[i]->format->source)
            strings_add(&dispatch->arena, &sources, dispatch->readings[i]->format->source);
    prose_replace_input(&dispatch->prose, &dispatch->in);
    for (const struct format *const *format = formats; *format; format++)
        if ((*format)->source && !strings_contain(&sources, (*format)->source) &&
            !offer_text(dispatch, *format, err))
            return false;
    return true;
}

#define JSON_ENDINGS "json|jsonl|ndjson"
#define TEXT_ENDINGS JSON_ENDINGS "|csv|tsv|xml|md|txt"

/* An unreadable file that is named as a report is damaged, rather than merely something else. */
static bool is_named_as(struct dispatch *dispatch, const char *endings)
{
    struct strings parts = text_split(&dispatch->arena, dispatch->in.name, '.');
    size_t last = parts.count - 1;

    return last > 0 &&
           words_contain(endings, parts.items[last - text_equal(parts.items[last], "gz")]);
}

static bool refuse_unrecognised(struct dispatch *dispatch, struct error *err)
{
    const struct input *in = &dispatch->in;
    const char *source = dispatch->harvest->options->source;
    bool is_empty = !in->text[strspn(in->text, " \t\n")];

    dispatch->is_not_results =
        !(is_named_as(dispatch, JSON_ENDINGS) && (is_empty || dispatch->damage.fault));
    if (dispatch->unwanted)
        return error_set(err, ERROR_INPUT, "it is %s, but --source asks for %s",
                         dispatch->unwanted->title, source);
    if (dispatch->damage.fault)
        return json_blame(&dispatch->damage, in->text, err);
    error_record(err, ERROR_INPUT, "%s; expected the output of %s",
                 is_empty ? "it is empty" : "it holds no benchmark results",
                 text_or(source, "a benchmark harness, or rows with scenario, metric and value"));
    return error_hint(err, "%s", text_or(lookalike_of_text(in->text), FORMATS_HINT));
}

static bool read_input(struct dispatch *dispatch, struct bytes bytes, struct error *err)
{
    if (!input_decode(&dispatch->arena, bytes, &dispatch->in, err)) {
        const char *advice = lookalike_of_path(dispatch->in.name);

        dispatch->is_not_results = !is_named_as(dispatch, TEXT_ENDINGS);
        return advice && error_hint(err, "%s", advice);
    }
    if (!read_documents(dispatch, err) ||
        !(dispatch->reading_count ? read_prose : read_text)(dispatch, err))
        return false;
    return dispatch->reading_count || refuse_unrecognised(dispatch, err);
}

static void blame_input(const char *name, const struct format *format, struct error *err)
{
    if (format)
        error_prefix(err, "could not ingest \"%s\" as %s", name, format->title);
    else
        error_prefix(err, "could not ingest \"%s\"", name);
}

enum read_outcome harvest_bytes(struct harvest *harvest, struct input in, struct bytes bytes,
                                struct error *err)
{
    struct dispatch dispatch = { .harvest = harvest, .in = in };

    dispatch.checksum = sha256_text(&dispatch.arena, bytes.data, bytes.size);

    bool is_copy = has_content(harvest, dispatch.checksum);
    bool ok = is_copy || read_input(&dispatch, bytes, err);

    harvest->repeat_count += is_copy;
    if (is_copy && !harvest->depth)
        strings_add(
            harvest->arena, &harvest->out->warnings,
            arena_printf(harvest->arena, "%s: a copy of another file counts once", in.name));
    if (!ok)
        blame_input(in.name, dispatch.blamed, err);
    for (size_t i = 0; i < dispatch.reading_count; i++)
        reading_release(dispatch.readings[i]);
    buf_release(&dispatch.prose.text);
    arena_release(&dispatch.arena);
    return ok ? READ_DONE : dispatch.is_not_results ? READ_NOT_RESULTS : READ_FAILED;
}

enum read_outcome harvest_file(struct harvest *harvest, const char *path, struct error *err)
{
    bool is_stdin = text_equal(path, "-");
    struct input in = { .path = is_stdin ? NULL : path, .name = is_stdin ? "stdin" : path };
    struct arena scratch = { 0 };
    struct bytes bytes;

    if (!is_stdin && !harvest_visit(harvest, path))
        return READ_DONE;

    enum read_outcome outcome = file_read(&scratch, path, &bytes, err)
                                    ? harvest_bytes(harvest, in, bytes, err)
                                    : READ_FAILED;

    arena_release(&scratch);
    return outcome;
}

enum read_outcome harvest_whole_folder(struct harvest *harvest, const char *path, struct error *err)
{
    struct reading reading = { .harvest = harvest, .name = path };
    enum read_outcome outcome = READ_NOT_RESULTS;

    for (const struct format *const *format = formats; *format && !reading.format; format++)
        if ((*format)->recognises_folder && is_wanted(harvest, *format) &&
            (*format)->recognises_folder(&reading.arena, path))
            reading.format = *format;
    if (reading.format) {
        struct reader *reader = reading_start(&reading, &reading.arena, NULL);
        bool ok = reading_stop(&reading, reading.format->parse_folder(reader, path, err), err);

        outcome = ok ? READ_DONE : READ_FAILED;
        if (!ok)
            blame_input(path, reading.format, err);
    }
    reading_release(&reading);
    return outcome;
}

bool reader_load_json(struct reader *reader, struct arena *arena, const char *path,
                      const cJSON **root, struct error *err)
{
    struct reading *reading = reader->reading;
    struct bytes bytes;

    if (!file_read(arena, path, &bytes, err))
        return false;
    harvest_visit(reading->harvest, path);
    path = arena_strdup(&reading->arena, path);
    reading->file =
        harvest_count_file(reading->harvest, path, sha256_text(arena, bytes.data, bytes.size));
    reading->loaded = (struct input){ .path = path, .name = path };
    reader->input = &reading->loaded;
    return (input_decode(arena, bytes, &reading->loaded, err) &&
            json_parse(arena, reading->loaded.text, reading->loaded.size, root, err)) ||
           error_wrap(err, "file \"%s\"", path);
}
