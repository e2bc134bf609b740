#include "ingester/row_cells.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/utf8.h"
#include "base/words.h"
#include "ingester/row_draft.h"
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

static bool refuse_ambiguous(struct draft *draft, const struct cell *cell, const char *doubt,
                             const char *hint, struct error *err)
{
    draft->maker->was_ambiguous = true;
    error_record(err, ERROR_INPUT, "field \"%s\" is \"%s\", and nothing in the file tells %s",
                 cell->field->name, cell->text, doubt);
    return error_hint(err, "%s", hint);
}

static bool read_real(struct draft *draft, const struct cell *cell, double *out, struct error *err)
{
    if (!cell->text) {
        *out = cJSON_GetNumberValue(cell->item);
        return isfinite(*out) || refuse(cell, "a finite number", err);
    }

    enum spelling spelling = spelling_read_number(cell->text, draft->maker->habits, out);

    if (spelling == SPELLING_AMBIGUOUS)
        return refuse_ambiguous(draft, cell, "a decimal mark from a separator of thousands",
                                "leave out separators of thousands, or write a fourth decimal",
                                err);
    return spelling == SPELLING_VALID || refuse(cell, "a finite number", err);
}

static bool read_count(struct draft *draft, const struct cell *cell, double limit, int64_t *out,
                       struct error *err)
{
    double value;

    if (!read_real(draft, cell, &value, err))
        return false;
    if (value < 0 || value > limit || value != floor(value))
        return refuse(cell, "a count", err);
    *out = (int64_t)value;
    return true;
}

/* An id may be written as a JSON number, as long as no digit of it is lost. */
static bool read_text(struct draft *draft, const struct cell *cell, const char **out,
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
    *out = json_text(&draft->scratch, cell->item);
    return true;
}

static bool keep_text(struct draft *draft, const struct cell *cell, const char **out,
                      struct error *err)
{
    const char **last = &draft->maker->texts[cell->field - row_fields];

    if (!read_text(draft, cell, out, err))
        return false;
    if (!text_equal(*out, *last))
        *last = arena_strdup(reader_arena(draft->reader), *out);
    *out = *last;
    return true;
}

static bool read_time(struct draft *draft, const struct cell *cell, int64_t *out, struct error *err)
{
    struct row_maker *maker = draft->maker;
    const char **last = &maker->texts[cell->field - row_fields];
    const char *text;

    if (!read_text(draft, cell, &text, err))
        return false;
    if (!text_equal(text, *last)) {
        enum spelling spelling = spelling_read_time(text, maker->habits, out);

        if (spelling == SPELLING_AMBIGUOUS)
            return refuse_ambiguous(draft, cell, "the day from the month",
                                    "write dates as year-month-day", err);
        if (spelling == SPELLING_INVALID)
            return refuse(cell, "a date with a four-digit year, such as 2024-05-01T12:00:00Z", err);
        maker->run_at = *out;
        *last = arena_strdup(reader_state_arena(draft->reader), text);
    }
    *out = maker->run_at;
    return true;
}

static bool read_flag(struct draft *draft, const struct cell *cell, bool *out, struct error *err)
{
    const char *text = cell->text ? cell->text : json_text(&draft->scratch, cell->item);

    *out = words_contain("true|t|yes|y|1", text);
    return *out || words_contain("false|f|no|n|0", text) || refuse(cell, "true or false", err);
}

/* JSON's [1,2], Postgres's {1,2}, or numbers between blanks, commas or semicolons. */
static bool read_listed_numbers(struct draft *draft, const struct cell *cell, struct numbers *out,
                                struct error *err)
{
    bool is_bracketed = *cell->text == '[' || *cell->text == '{';
    const char *gaps = !is_bracketed && strpbrk(cell->text, ";|") ? " ;|" : " ,\n";
    char *at = arena_strdup(&draft->scratch, cell->text + is_bracketed);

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

        double *value = ARENA_PUSH(&draft->scratch, out->values, out->count);

        if (!(is_bracketed && number_parse(number.text, value)) &&
            !read_real(draft, &number, value, err))
            return false;
    }
    return true;
}

static bool read_numbers(struct draft *draft, const struct cell *cell, struct numbers *out,
                         struct error *err)
{
    if (cell->text)
        return read_listed_numbers(draft, cell, out, err);
    return json_need_item_numbers(&draft->scratch, cell->item, out, err);
}

static bool read_meta(struct draft *draft, const struct cell *cell, struct error *err)
{
    draft->meta = cell->item;
    if (cell->text && *cell->text == '{' &&
        !json_parse(&draft->scratch, cell->text, strlen(cell->text), &draft->meta, err))
        return error_wrap(err, "field \"meta\"");
    return cJSON_IsObject(draft->meta) || refuse(cell, "a JSON object", err);
}

static bool read_field(struct draft *draft, const struct cell *cell, struct error *err)
{
    void *owners[] = { [IN_ROW] = &draft->row, [IN_RUN] = &draft->run, [IN_HOST] = &draft->host };
    void *place = (char *)owners[cell->field->owner] + cell->field->offset;
    int64_t count = 0;

    switch (cell->field->type) {
    case FIELD_TEXT:
        return keep_text(draft, cell, place, err);
    case FIELD_FLAG:
        return read_flag(draft, cell, place, err);
    case FIELD_INT:
        if (!read_count(draft, cell, INT_MAX, &count, err))
            return false;
        *(int *)place = (int)count;
        return true;
    case FIELD_COUNT:
        return read_count(draft, cell, 0x1p62, place, err);
    case FIELD_TIME:
        return read_time(draft, cell, place, err);
    case FIELD_REAL:
        return read_real(draft, cell, place, err);
    case FIELD_BETTER:
        return (cell->text && better_parse(cell->text, place)) ||
               refuse(cell, "\"lower\" or \"higher\"", err);
    case FIELD_SAMPLES:
        return read_numbers(draft, cell, &draft->samples, err);
    case FIELD_LAUNCH_SIZES:
        return read_numbers(draft, cell, &draft->launch_sizes, err);
    default:
        return read_meta(draft, cell, err);
    }
}

static bool is_in_row(const struct row_field *field, size_t offset)
{
    return field->owner == IN_ROW && field->offset == offset;
}

static bool read_cell(struct draft *draft, const struct cell *cell, struct error *err)
{
    if (!cell->field) {
        draft->has_extra_cells |= !cell_is_absent(cell);
        return true;
    }

    /*
     * JSON's null and an export's empty cell say that there is none, which is not leaving it out.
     */
    bool is_stated = !cell->text || *cell->text || draft->maker->is_an_export;

    if (cell->field->type == FIELD_BETTER)
        draft->states_better = is_stated;
    if (is_in_row(cell->field, offsetof(struct row, unit)))
        draft->states_unit = is_stated;
    if (cell_is_absent(cell) && !is_in_row(cell->field, offsetof(struct row, value)))
        return true;
    return read_field(draft, cell, err);
}

bool row_make(struct reader *reader, struct row_maker *maker, const struct cell *cells,
              size_t count, struct error *err)
{
    struct draft draft = { .reader = reader,
                           .maker = maker,
                           .row = { .value = NAN, .stddev = NAN } };
    bool ok = true;

    maker->was_ambiguous = false;
    for (size_t i = 0; ok && i < count; i++)
        ok = read_cell(&draft, &cells[i], err) ||
             (!cells[i].item && error_wrap(err, "column %zu", i + 1));
    ok = ok && draft_complete(&draft, cells, count, err);
    arena_release(&draft.scratch);
    return ok && reader_row(reader, &draft.row, err);
}
