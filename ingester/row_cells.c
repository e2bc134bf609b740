#include "ingester/row_cells.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/utf8.h"
#include "base/words.h"
#include "ingester/spelling.h"

const struct row_field *row_field_of_heading(const char *heading)
{
    const struct row_field *field = row_field_named(heading);

    if (field)
        return field;

    struct arena scratch = { 0 };
    char *name = text_lower(&scratch, text_trim(&scratch, heading));

    for (char *at = name; (at = strpbrk(at, " -"));)
        *at = '_';
    field = row_field_named(name);
    arena_release(&scratch);
    return field;
}

bool cell_is_absent(const struct cell *cell)
{
    if (!cell->text)
        return cJSON_IsNull(cell->item) ||
               (cJSON_IsNumber(cell->item) && isnan(cell->item->valuedouble));
    if (!*cell->text || !cell->field || cell->field->type == FIELD_TEXT)
        return !*cell->text;
    return strchr("nN#-\\", *cell->text) &&
           words_contain("null|none|nan|na|n/a|#n/a|-|\\N", cell->text);
}

static bool refuse(const struct cell *cell, const char *expected, struct error *err)
{
    if (cell->text)
        return error_set(err, ERROR_INPUT, "field \"%s\" is \"%.*s\", which is not %s",
                         cell->field->name, (int)utf8_prefix(cell->text, 60), cell->text, expected);
    return error_set(err, ERROR_INPUT, "field \"%s\" is not %s", cell->field->name, expected);
}

static bool refuse_ambiguous(struct record *record, const struct cell *cell, const char *doubt,
                             const char *hint, struct error *err)
{
    record->cells->was_ambiguous = true;
    error_record(err, ERROR_INPUT, "field \"%s\" is \"%s\", and nothing in the file tells %s",
                 cell->field->name, cell->text, doubt);
    return error_hint(err, "%s", hint);
}

static bool read_real(struct record *record, const struct cell *cell, double *out,
                      struct error *err)
{
    if (!cell->text) {
        *out = cJSON_GetNumberValue(cell->item);
        return isfinite(*out) || refuse(cell, "a finite number", err);
    }

    enum spelling spelling = spelling_read_number(cell->text, record->cells->conventions, out);

    if (spelling == SPELLING_AMBIGUOUS)
        return refuse_ambiguous(record, cell, "a decimal mark from a separator of thousands",
                                "leave out separators of thousands, or write a fourth decimal",
                                err);
    return spelling == SPELLING_VALID || refuse(cell, "a finite number", err);
}

/* An id may be written as a JSON number, as long as no digit of it is lost. */
static bool read_text(struct record *record, const struct cell *cell, const char **out,
                      struct error *err)
{
    *out = cell->text;
    if (*out)
        return true;
    if (!cJSON_IsNumber(cell->item))
        return refuse(cell, "a string", err);
    if (!(fabs(cell->item->valuedouble) < 0x1p53))
        return error_set(err, ERROR_INPUT,
                         "field \"%s\" is too large a number to be exact; quote it",
                         cell->field->name);
    *out = json_text(&record->scratch, cell->item);
    return true;
}

static bool keep_text(struct record *record, const struct cell *cell, const char **out,
                      struct error *err)
{
    const char **last = &record->cells->texts[cell->field - row_fields];

    if (!read_text(record, cell, out, err))
        return false;
    if (!text_equal(*out, *last))
        *last = arena_strdup(reader_arena(record->reader), *out);
    *out = *last;
    return true;
}

static bool read_time(struct record *record, const struct cell *cell, int64_t *out,
                      struct error *err)
{
    struct cell_reader *cells = record->cells;
    const char **last = &cells->texts[cell->field - row_fields];
    const char *text;

    if (!read_text(record, cell, &text, err))
        return false;
    if (!text_equal(text, *last)) {
        enum spelling spelling = spelling_read_time(text, cells->conventions, out);

        if (spelling == SPELLING_AMBIGUOUS)
            return refuse_ambiguous(record, cell, "the day from the month",
                                    "write dates as year-month-day", err);
        if (spelling == SPELLING_INVALID)
            return refuse(cell, "a date with a four-digit year, such as 2024-05-01T12:00:00Z", err);
        cells->run_at = *out;
        *last = arena_strdup(reader_state_arena(record->reader), text);
    }
    *out = cells->run_at;
    return true;
}

static bool read_flag(struct record *record, const struct cell *cell, bool *out, struct error *err)
{
    const char *text = cell->text ? cell->text : json_text(&record->scratch, cell->item);

    *out = words_contain("true|t|yes|y|1", text);
    return *out || words_contain("false|f|no|n|0", text) || refuse(cell, "true or false", err);
}

/* JSON's [1,2], Postgres's {1,2}, or numbers between blanks, commas or semicolons. */
static bool read_listed_numbers(struct record *record, const struct cell *cell, struct numbers *out,
                                struct error *err)
{
    bool is_bracketed = *cell->text == '[' || *cell->text == '{';
    const char *gaps = !is_bracketed && strpbrk(cell->text, ";|") ? " ;|" : " ,\n";
    char *at = arena_strdup(&record->scratch, cell->text + is_bracketed);

    if (is_bracketed && !text_ends_with(at, *cell->text == '[' ? "]" : "}"))
        return refuse(cell, "a list of numbers", err);
    at[strlen(at) - is_bracketed] = '\0';
    if (!is_bracketed && text_matches("*,?* ?*", at) && !strstr(at, ", "))
        gaps = " ;|";
    while (*(at += strspn(at, gaps))) {
        struct cell number = { .field = cell->field, .text = at };

        at += strcspn(at, gaps);
        if (*at)
            *at++ = '\0';

        double *value = ARENA_PUSH(&record->scratch, out->values, out->count);

        if (!(is_bracketed && number_parse(number.text, value)) &&
            !read_real(record, &number, value, err))
            return false;
    }
    return true;
}

static bool read_meta(struct record *record, const struct cell *cell, struct error *err)
{
    record->draft.meta = cell->item;
    if (cell->text && *cell->text == '{' &&
        !json_parse(&record->scratch, cell->text, strlen(cell->text), &record->draft.meta, err))
        return error_wrap(err, "field \"meta\"");
    return cJSON_IsObject(record->draft.meta) || refuse(cell, "a JSON object", err);
}

/* Sees to the spelling, and leaves it to the draft to check and keep the value. */
static bool read_field(struct record *record, const struct cell *cell, struct error *err)
{
    struct row_draft *draft = &record->draft;
    const struct row_field *field = cell->field;
    const char *text = NULL;
    double number = 0;
    bool flag = false;

    switch (field->type) {
    case FIELD_TEXT:
        return keep_text(record, cell, &text, err) && row_draft_set_text(draft, field, text);
    case FIELD_BETTER:
        return row_draft_set_text(draft, field, cell->text) ||
               refuse(cell, "\"lower\" or \"higher\"", err);
    case FIELD_FLAG:
        return read_flag(record, cell, &flag, err) && row_draft_set_number(draft, field, flag);
    case FIELD_TIME:
        return read_time(record, cell, &draft->run.run_at, err);
    case FIELD_META:
        return read_meta(record, cell, err);
    case FIELD_SAMPLES:
    case FIELD_LAUNCH_SIZES:
        if (!cell->text)
            return row_draft_set_json(&record->scratch, draft, field, cell->item, err);
        return read_listed_numbers(
            record, cell, field->type == FIELD_SAMPLES ? &draft->samples : &draft->launch_sizes,
            err);
    default:
        return read_real(record, cell, &number, err) &&
               (row_draft_set_number(draft, field, number) || refuse(cell, "a count", err));
    }
}

static bool is_in_row(const struct row_field *field, size_t offset)
{
    return field->owner == IN_ROW && field->offset == offset;
}

static bool read_cell(struct record *record, const struct cell *cell, struct error *err)
{
    if (!cell->field) {
        record->has_extra_cells |= !cell_is_absent(cell);
        return true;
    }

    /*
     * JSON's null and an export's empty cell say that there is none, which is not leaving it out.
     */
    bool is_stated = !cell->text || *cell->text || record->cells->is_an_export;

    if (cell->field->type == FIELD_BETTER)
        record->states_better = is_stated;
    if (is_in_row(cell->field, offsetof(struct row, unit)))
        record->states_unit = is_stated;
    if (cell_is_absent(cell) && !is_in_row(cell->field, offsetof(struct row, value)))
        return true;
    return read_field(record, cell, err);
}

bool record_read(struct record *record, const struct cell *cells, size_t count, struct error *err)
{
    record->cells->was_ambiguous = false;
    record->draft.row = (struct row){ .value = NAN, .stddev = NAN };
    for (size_t i = 0; i < count; i++)
        if (!read_cell(record, &cells[i], err))
            return !cells[i].item && error_wrap(err, "column %zu", i + 1);
    return true;
}
