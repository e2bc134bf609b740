#include "ingester/dispatch.h"

#include <string.h>

#include "base/words.h"
#include "ingester/documents.h"
#include "ingester/hints.h"

struct dispatch {
    struct ingestion *ingestion;
    struct arena arena;
    struct input in;
    struct prose prose;
    const char *checksum;
    const struct report_file *file;
    struct parser **parsers;
    size_t parser_count;
    const struct format *unwanted; /* recognised the file, but --source names another */
    struct json_cursor damage;     /* the first in JSON that no format recognised */
    const char *damaged_text;      /* which `damage` points into; `in` may turn to another */
    const struct format *failed_format;
    bool is_not_results;
};

static bool is_wanted(const struct ingestion *ingestion, const struct format *format)
{
    const char *source = ingestion->options->source;

    return !source || !format->source || text_equal(source, format->source);
}

static struct parser *parser_for(struct dispatch *dispatch, const struct format *format)
{
    for (size_t i = 0; i < dispatch->parser_count; i++)
        if (dispatch->parsers[i]->format == format)
            return dispatch->parsers[i];
    if (!dispatch->file)
        dispatch->file =
            ingestion_count_file(dispatch->ingestion, dispatch->in.name, dispatch->checksum);

    struct parser *parser = ARENA_NEW(&dispatch->arena, struct parser);

    *parser = (struct parser){ .ingestion = dispatch->ingestion,
                               .format = format,
                               .name = dispatch->in.name,
                               .file = dispatch->file };
    *ARENA_PUSH(&dispatch->arena, dispatch->parsers, dispatch->parser_count) = parser;
    return parser;
}

static bool stop(struct dispatch *dispatch, struct parser *parser, bool ok, struct error *err)
{
    if (parser_stop(parser, ok, err))
        return true;
    dispatch->is_not_results = parser->has_declined;
    dispatch->failed_format = parser->has_declined ? NULL : parser->format;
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
static bool locate_error(const struct input *in, const struct document *document, struct error *err)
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
        if (document->is_surely_json && !dispatch->damage.fault) {
            dispatch->damage = document->cursor;
            dispatch->damaged_text = dispatch->in.text;
        }
        return true;
    }
    if (dispatch->damage.fault) {
        /* What is indented may be a piece of the damaged document, and look like another format. */
        dispatch->failed_format = document->start[-1] == '\n' ? format : NULL;
        return json_blame(&dispatch->damage, dispatch->damaged_text, err);
    }
    if (document->cursor.fault) {
        dispatch->failed_format = format;
        return json_blame(&document->cursor, dispatch->in.text, err);
    }
    prose_leave_out(&dispatch->prose, &dispatch->in, document);
    if (!is_wanted(dispatch->ingestion, format)) {
        dispatch->unwanted = format;
        return true;
    }

    struct parser *parser = parser_for(dispatch, format);
    struct reader *reader = parser_start(parser, scratch, &dispatch->in);

    return stop(dispatch, parser, format->parse_json(reader, document->root, err), err) ||
           locate_error(&dispatch->in, document, err);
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
    if (ok && dispatch->parser_count && dispatch->damage.fault) {
        dispatch->failed_format = dispatch->parsers[0]->format;
        return json_blame(&dispatch->damage, dispatch->damaged_text, err);
    }
    return ok;
}

/* A format that finds no results in its documents has no complaint where another has found some. */
static bool finish_documents(struct dispatch *dispatch, size_t first_row, struct error *err)
{
    for (size_t i = 0; i < dispatch->parser_count; i++) {
        struct parser *parser = dispatch->parsers[i];

        if (!parser->format->finish_json)
            continue;

        struct reader *reader = parser_start(parser, &parser->arena, &dispatch->in);

        if (stop(dispatch, parser, parser->format->finish_json(reader, err), err))
            continue;
        if (!parser->has_declined || dispatch->ingestion->out->rows.count == first_row)
            return false;
        error_clear(err);
        dispatch->is_not_results = false;
    }
    return true;
}

static bool offer_text(struct dispatch *dispatch, const struct format *format, struct error *err)
{
    if (!format->recognises_text || !format->recognises_text(&dispatch->in))
        return true;
    if (!is_wanted(dispatch->ingestion, format)) {
        dispatch->unwanted = format;
        return true;
    }

    struct parser *parser = parser_for(dispatch, format);
    struct reader *reader = parser_start(parser, &parser->arena, &dispatch->in);

    return stop(dispatch, parser, format->parse_text(reader, &dispatch->in, err), err);
}

static bool has_header(const char *text, size_t size)
{
    for (const struct format *const *format = formats; *format; format++)
        if ((*format)->is_whole_text &&
            (*format)->recognises_text(&(struct input){ .text = text, .size = size }))
            return true;
    return false;
}

/* JSON and tables are data. Console output is read as its user saw it. */
static void turn_to_screen(struct input *in)
{
    if (in->screen) {
        in->text = in->screen;
        in->size = strlen(in->screen);
    }
}

static void find_prose_on_screen(struct dispatch *dispatch)
{
    struct documents documents = { .in = &dispatch->in };
    struct arena scratch = { 0 };

    turn_to_screen(&dispatch->in);
    buf_release(&dispatch->prose.text);
    dispatch->prose = (struct prose){ 0 };
    for (struct document document; documents_next(&documents, &scratch, &document);
         arena_release(&scratch))
        if (format_of_document(document.root))
            prose_leave_out(&dispatch->prose, &dispatch->in, &document);
}

static bool read_text(struct dispatch *dispatch, struct error *err)
{
    for (const struct format *const *format = formats; *format; format++)
        if ((*format)->is_whole_text && !offer_text(dispatch, *format, err))
            return false;
    if (dispatch->parser_count)
        return true;
    turn_to_screen(&dispatch->in);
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

    for (size_t i = 0; i < dispatch->parser_count; i++)
        if (dispatch->parsers[i]->format->source)
            strings_add(&dispatch->arena, &sources, dispatch->parsers[i]->format->source);
    if (dispatch->in.screen)
        find_prose_on_screen(dispatch);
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
    const char *source = dispatch->ingestion->options->source;
    bool is_empty = !in->text[strspn(in->text, " \t\n")];

    dispatch->is_not_results =
        !(is_named_as(dispatch, JSON_ENDINGS) && (is_empty || dispatch->damage.fault));
    if (dispatch->unwanted)
        return error_set(err, ERROR_INPUT, "it is %s, but --source asks for %s",
                         dispatch->unwanted->title, source);
    if (dispatch->damage.fault)
        return json_blame(&dispatch->damage, dispatch->damaged_text, err);
    error_record(err, ERROR_INPUT, "%s; expected the output of %s",
                 is_empty ? "it is empty" : "it holds no benchmark results",
                 text_or(source, "a benchmark harness, or rows with scenario, metric and value"));
    return error_hint(err, "%s", text_or(hint_for_text(in->text), FORMATS_HINT));
}

static bool read_input(struct dispatch *dispatch, struct bytes bytes, struct error *err)
{
    size_t first_row = dispatch->ingestion->out->rows.count;

    if (!input_decode(&dispatch->arena, bytes, &dispatch->in, err)) {
        const char *advice = hint_for_path(dispatch->in.name);

        dispatch->is_not_results = !is_named_as(dispatch, TEXT_ENDINGS);
        return advice && error_hint(err, "%s", advice);
    }
    if (!read_documents(dispatch, err) ||
        !(dispatch->parser_count ? read_prose : read_text)(dispatch, err) ||
        !finish_documents(dispatch, first_row, err))
        return false;
    return dispatch->parser_count || refuse_unrecognised(dispatch, err);
}

static void name_input(const char *name, const struct format *format, struct error *err)
{
    if (format)
        error_prefix(err, "could not ingest \"%s\" as %s", name, format->title);
    else
        error_prefix(err, "could not ingest \"%s\"", name);
}

enum read_outcome dispatch_bytes(struct ingestion *ingestion, struct input in, struct bytes bytes,
                                 struct error *err)
{
    struct dispatch dispatch = { .ingestion = ingestion, .in = in };

    dispatch.in.encoding = ingestion->options->encoding;
    dispatch.in.has_header = has_header;
    dispatch.checksum = ingestion_checksum(ingestion, &dispatch.arena, bytes);

    bool is_copy = ingestion_has_content(ingestion, dispatch.checksum);
    bool ok = is_copy || read_input(&dispatch, bytes, err);

    ingestion->repeat_count += is_copy;
    if (is_copy && !ingestion->depth)
        strings_add(
            ingestion->arena, &ingestion->out->warnings,
            arena_printf(ingestion->arena, "%s: a copy of another file counts once", in.name));
    if (!ok)
        name_input(in.name, dispatch.failed_format, err);
    for (size_t i = 0; i < dispatch.parser_count; i++)
        parser_release(dispatch.parsers[i]);
    buf_release(&dispatch.prose.text);
    arena_release(&dispatch.arena);
    return ok ? READ_DONE : dispatch.is_not_results ? READ_NOT_RESULTS : READ_FAILED;
}

enum read_outcome dispatch_file(struct ingestion *ingestion, const char *path, struct error *err)
{
    bool is_stdin = text_equal(path, "-");
    struct input in = { .path = is_stdin ? NULL : path, .name = is_stdin ? "stdin" : path };
    struct arena scratch = { 0 };
    struct bytes bytes;

    if (!is_stdin && !ingestion_visit(ingestion, path))
        return READ_DONE;

    enum read_outcome outcome = file_read(&scratch, path, &bytes, err)
                                    ? dispatch_bytes(ingestion, in, bytes, err)
                                    : READ_FAILED;

    arena_release(&scratch);
    return outcome;
}

enum read_outcome dispatch_whole_folder(struct ingestion *ingestion, const char *path,
                                        struct error *err)
{
    struct parser parser = { .ingestion = ingestion, .name = path };
    enum read_outcome outcome = READ_NOT_RESULTS;

    for (const struct format *const *format = formats; *format && !parser.format; format++)
        if ((*format)->recognises_folder && is_wanted(ingestion, *format) &&
            (*format)->recognises_folder(&parser.arena, path))
            parser.format = *format;
    if (parser.format) {
        struct reader *reader = parser_start(&parser, &parser.arena, NULL);
        bool ok = parser_stop(&parser, parser.format->parse_folder(reader, path, err), err);

        outcome = ok ? READ_DONE : READ_FAILED;
        if (!ok)
            name_input(path, parser.format, err);
    }
    parser_release(&parser);
    return outcome;
}
