/* Our own rows as a table with a header, separated by commas, semicolons, tabs or bars. */
#include <string.h>

#include "base/decode.h"
#include "base/escape.h"
#include "ingester/csv.h"
#include "ingester/format.h"
#include "ingester/row_maker.h"
#include "ingester/spelling.h"

/* How far a title, notes or a build's output may push the header down, and how wide it may be. */
enum { HEADER_LINE_LIMIT = 1000, HEADER_LENGTH_LIMIT = 1 << 16 };

struct sheet {
    struct csv start; /* a reader that has not begun, at the header */
    struct cell *columns;
    size_t width;
    struct row_maker maker;
    bool knows_conventions;
};

static bool has_column(const struct cell *columns, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (columns[i].field && text_equal(columns[i].field->name, name))
            return true;
    return false;
}

static struct cell *columns_of(struct arena *arena, const struct csv *header)
{
    struct cell *columns = ARENA_ARRAY(arena, struct cell, header->count);

    for (size_t i = 0; i < header->count; i++) {
        columns[i].field = row_field_of_heading(header->cells[i]);
        columns[i].key = *header->cells[i] ? arena_strdup(arena, header->cells[i])
                                           : arena_printf(arena, "column_%zu", i + 1);
    }
    return columns;
}

/* Two of the three required columns are enough to say which one is missing. */
static bool is_header(struct arena *arena, const char *line, char delimiter)
{
    struct csv csv = { .rest = line, .delimiter = delimiter };
    struct error ignored = { 0 };
    int found = 0;

    if (csv_next(&csv, &ignored)) {
        const struct cell *columns = columns_of(arena, &csv);

        found = has_column(columns, csv.count, "scenario") +
                has_column(columns, csv.count, "metric") + has_column(columns, csv.count, "value");
    }
    error_clear(&ignored);
    csv_release(&csv);
    /* A line that starts with a bar is of a Markdown table. */
    return found >= 2 && *line != '|';
}

static bool find_header(const struct input *in, struct csv *out)
{
    struct arena scratch = { 0 };
    struct lines lines = { .rest = in->text };
    const char *start = lines.rest;

    *out = (struct csv){ 0 };
    for (const char *line;
         !out->rest && lines.number < HEADER_LINE_LIMIT && (line = lines_next(&scratch, &lines));
         start = lines.rest) {
        for (const char *each = ",;\t|"; *each && lines.rest - start < HEADER_LENGTH_LIMIT; each++)
            if (strchr(line, *each) && is_header(&scratch, line, *each))
                *out = (struct csv){ .rest = start, .delimiter = *each, .next_line = lines.number };
    }
    arena_release(&scratch);
    return out->rest;
}

static bool recognises(const struct input *in)
{
    struct csv header;

    return find_header(in, &header);
}

static bool read_header(struct arena *arena, struct sheet *sheet, const struct csv *header,
                        struct error *err)
{
    struct cell *columns = columns_of(arena, header);
    size_t width = header->count;
    const char *required[] = { has_column(columns, width, "name") ? "name" : "scenario", "metric",
                               "value" };

    for (size_t i = 0; i < COUNT_OF(required); i++)
        if (!has_column(columns, width, required[i]))
            return error_set(err, ERROR_INPUT, "line %zu: the header has no column \"%s\"",
                             header->line, required[i]);
    for (size_t i = 0; i < width; i++)
        if (columns[i].field && has_column(columns, i, columns[i].field->name))
            return error_set(err, ERROR_INPUT, "line %zu: the header has column \"%s\" twice",
                             header->line, columns[i].field->name);
    sheet->columns = columns;
    sheet->width = width;
    sheet->maker.cells.is_an_export =
        has_column(columns, width, "run_id") && has_column(columns, width, "meta");
    return true;
}

static unsigned convention_of(const struct row_field *field, const char *text)
{
    if (field->type == FIELD_TIME)
        return spelling_convention_of_time(text);
    return field->type == FIELD_REAL || field->type == FIELD_COUNT
               ? spelling_convention_of_number(text)
               : 0;
}

/* A second pass over the file, made only when a cell can be read in two ways. */
static void detect_conventions(struct sheet *sheet)
{
    struct csv csv = sheet->start;
    struct error ignored = { 0 };

    while (*csv.rest && csv_next(&csv, &ignored))
        for (size_t i = 0; i < csv.count && i < sheet->width; i++)
            if (sheet->columns[i].field)
                sheet->maker.cells.conventions |=
                    convention_of(sheet->columns[i].field, csv.cells[i]);
    error_clear(&ignored);
    csv_release(&csv);
    sheet->knows_conventions = true;
}

/* Empty rows, comments, and the header again where two files were joined. */
static bool holds_no_row(const struct sheet *sheet, const struct csv *csv)
{
    if (csv_record_is_empty(csv) || (csv->cells[0][0] == '#' && csv->count < sheet->width))
        return true;
    for (size_t i = 0; i < csv->count && i < sheet->width; i++)
        if (sheet->columns[i].field && !text_equal(csv->cells[i], sheet->columns[i].key))
            return false;
    return csv->count == sheet->width;
}

/* Lines with no separator at all, up to the end. One that lacks its newline may be a cut row. */
static bool is_afterword(struct reader *reader, const struct csv *csv)
{
    bool is_after = csv->count == 1 && !strpbrk(csv->cells[0], ",;\t") &&
                    !strpbrk(csv->rest, ",;\t|") && csv->rest[-1] == '\n';

    if (is_after)
        reader_warn(reader, "the text from line %zu on is not part of the table", csv->line);
    return is_after;
}

static bool check_width(const struct sheet *sheet, const struct csv *csv, struct error *err)
{
    size_t count = csv->count;
    size_t needed = sheet->width;

    while (count > sheet->width && !*csv->cells[count - 1])
        count--;
    while (needed > count && text_starts_with(sheet->columns[needed - 1].key, "column_"))
        needed--;
    if (count == needed)
        return true;
    error_record(err, ERROR_INPUT,
                 "line %zu, column %zu: the row has %zu cell%s and the header %zu", csv->line,
                 (count < needed ? count : needed) + 1, count, text_plural(count), needed);
    if (count < needed)
        return false;
    return error_hint(err, "put quotes around a cell that holds the separator");
}

static bool make_row(struct reader *reader, struct sheet *sheet, const struct csv *csv,
                     struct error *err)
{
    for (size_t i = 0; i < sheet->width; i++)
        sheet->columns[i].text = i < csv->count ? csv_unguard(csv->cells[i]) : "";
    if (row_make(reader, &sheet->maker, sheet->columns, sheet->width, err))
        return true;
    if (!sheet->maker.cells.was_ambiguous || sheet->knows_conventions)
        return error_at_line(err, csv->line);
    error_clear(err);
    detect_conventions(sheet);
    return make_row(reader, sheet, csv, err);
}

/* Where no cell holds a comma and semicolons do not suggest one, "1.234" is as it seems. */
static bool lacks_decimal_commas(const struct csv *start)
{
    if (start->delimiter != ',')
        return start->delimiter != ';' && !strchr(start->rest, ',');
    for (const char *at = start->rest; (at = strchr(at, '"')); at++) {
        size_t length = strspn(at + 1, "0123456789+-.,eE' ");

        if (at[length + 1] == '"' && at[1] != ',' && memchr(at + 1, ',', length))
            return false;
    }
    return true;
}

static bool parse(struct reader *reader, const struct input *in, struct error *err)
{
    struct sheet sheet = { 0 };

    if (!find_header(in, &sheet.start))
        return error_set(err, ERROR_INPUT, "the header is missing");

    struct csv csv = sheet.start;
    bool ok = csv_next(&csv, err) && read_header(reader->scratch, &sheet, &csv, err);

    sheet.maker.cells.conventions = lacks_decimal_commas(&sheet.start) ? DECIMAL_POINT : 0;
    while (ok && *csv.rest && (ok = csv_next(&csv, err))) {
        if (holds_no_row(&sheet, &csv))
            continue;
        if (is_afterword(reader, &csv))
            break;
        ok = check_width(&sheet, &csv, err) && make_row(reader, &sheet, &csv, err);
    }
    csv_release(&csv);
    return ok;
}

const struct format rows_csv_format = {
    .name = "rows-csv",
    .title = "rows in CSV",
    .command = "any script or spreadsheet, with the columns scenario, metric and value",
    .is_whole_text = true,
    .recognises_text = recognises,
    .parse_text = parse,
};
