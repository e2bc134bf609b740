#include "ingester/documents.h"

#include <string.h>

static const char *skip_any(const char *at, const char *characters)
{
    return at + strspn(at, characters);
}

static bool opens_record(const char *at)
{
    return *at == '{' && *skip_any(at + 1, " \t\n") == '"';
}

/* A line of JSON Lines that has lost its beginning. */
static bool is_tail_of_record(const char *line, const char *end)
{
    size_t keys = 0;

    if (end == line || end[-1] != '}')
        return false;
    for (const char *at = line; at + 1 < end && *at != '{'; at++)
        if (at[0] == '"' && at[1] == ':' && (++keys > 1 || !memchr(line, ' ', (size_t)(at - line))))
            return true;
    return false;
}

/* After other words, only what is plainly an object or an array of objects counts. */
static const char *find_within_line(const char *from, const char *end)
{
    for (const char *at = from; (at = memchr(at, '{', (size_t)(end - at))); at++)
        if (opens_record(at))
            return at > from && at[-1] == '[' ? at - 1 : at;
    return NULL;
}

static void read_document(const struct input *in, struct arena *arena, bool starts_line,
                          struct document *out)
{
    struct json_cursor *cursor = &out->cursor;

    *cursor = (struct json_cursor){ .at = out->start,
                                    .end = in->text + in->size,
                                    .deferred_key = "samples" };
    if (json_read(arena, cursor, &out->root)) {
        char next = *skip_any(cursor->at, " \t");

        /* An extra bracket has ended it early, or it is a piece of something larger. */
        if (next == ',' || next == '}' || next == ']')
            cursor->fault = "more JSON follows what should be its end";
    }
    if (cursor->fault)
        out->is_surely_json =
            cursor->is_too_deep || cursor->at == cursor->end ||
            (starts_line && opens_record(skip_any(out->start + (*out->start == '['), " \t\n")));
}

/* A lone bracket in a log must not swallow the start of a document on a later line. */
static void move_past(struct documents *documents, const struct document *document)
{
    const char *text = documents->in->text;
    const char *at = document->cursor.at;

    documents->is_within_line = document->cursor.fault;
    if (document->cursor.fault && at > text + documents->line_end) {
        while (at[-1] != '\n')
            at--;
        documents->is_within_line = false;
    }
    documents->offset = (size_t)(at - text);
}

bool documents_next(struct documents *documents, struct arena *arena, struct document *out)
{
    const struct input *in = documents->in;

    while (documents->offset < in->size) {
        const char *at = in->text + documents->offset;
        bool may_start_line = !documents->is_within_line;

        if (documents->line_end <= documents->offset)
            documents->line_end = documents->offset + strcspn(at, "\n");

        const char *end = in->text + documents->line_end;

        at = skip_any(at, " \t");

        bool starts_line = may_start_line && (*at == '{' || *at == '[');

        if (may_start_line && !starts_line && is_tail_of_record(at, end)) {
            *out = (struct document){ .start = at, .is_surely_json = true };
            out->cursor = (struct json_cursor){ .at = at, .fault = "expected \"{\"" };
            documents->offset = documents->line_end + 1;
            return true;
        }
        *out = (struct document){ .start = starts_line ? at : find_within_line(at, end) };
        if (out->start) {
            read_document(in, arena, starts_line, out);
            move_past(documents, out);
            return true;
        }
        documents->offset = documents->line_end + 1;
        documents->is_within_line = false;
    }
    return false;
}

/* The lines of documents are counted only when words follow, so that plain JSON costs nothing. */
static void add_prose(struct prose *prose, const struct input *in, const char *end)
{
    const char *start = in->text + prose->resumes;

    if (skip_any(start, " \t\n") >= end)
        return;
    for (const char *at = in->text + prose->copied; at < start; at++)
        if (*at == '\n')
            buf_add_char(&prose->text, '\n');
    buf_add_bytes(&prose->text, start, (size_t)(end - start));
    prose->copied = (size_t)(end - in->text);
}

void prose_leave_out(struct prose *prose, const struct input *in, const struct document *document)
{
    add_prose(prose, in, document->start);
    prose->resumes = (size_t)(document->cursor.at - in->text);
}

void prose_replace_input(struct prose *prose, struct input *in)
{
    add_prose(prose, in, in->text + in->size);
    in->text = buf_text(&prose->text);
    in->size = prose->text.length;
}
