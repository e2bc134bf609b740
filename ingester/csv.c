#include "ingester/csv.h"

#include <stdlib.h>
#include <string.h>

static bool is_blank(const struct csv *csv, char c)
{
    return c == ' ' || (c == '\t' && csv->delimiter != '\t');
}

static const char *skip_blanks(const struct csv *csv, const char *at)
{
    while (is_blank(csv, *at))
        at++;
    return at;
}

static bool ends_cell(const struct csv *csv, char c)
{
    return c == csv->delimiter || c == '\n' || c == '\0';
}

static bool read_quoted(struct csv *csv, struct error *err)
{
    const char *at = csv->rest;

    do {
        const char *quote = strchr(at + 1, '"');

        if (!quote)
            return error_set(err, ERROR_INPUT, "a quote is not closed");
        buf_add_bytes(&csv->text, at + 1, (size_t)(quote - at - 1) + (quote[1] == '"'));
        while (at <= quote)
            csv->next_line += *at++ == '\n';
    } while (*at == '"');
    buf_add_char(&csv->text, '\0');
    csv->rest = skip_blanks(csv, at);
    return ends_cell(csv, *csv->rest) ||
           error_set(err, ERROR_INPUT, "more text follows a closing quote");
}

static void read_plain(struct csv *csv)
{
    const char *start = csv->rest;
    const char *end = start;

    while (!ends_cell(csv, *end))
        end++;
    csv->rest = end;
    while (end > start && is_blank(csv, end[-1]))
        end--;

    size_t length = (size_t)(end - start);
    char *cell = memcpy(buf_reserve(&csv->text, length + 1), start, length);

    cell[length] = '\0';
    csv->text.length += length + 1;
}

static void start_cell(struct csv *csv)
{
    if (csv->count == csv->capacity) {
        csv->capacity = csv->capacity * 2 + 16;
        csv->offsets = memory_resize(csv->offsets, csv->capacity, sizeof *csv->offsets);
        csv->cells = memory_resize(csv->cells, csv->capacity, sizeof *csv->cells);
    }
    csv->offsets[csv->count++] = csv->text.length;
    csv->rest = skip_blanks(csv, csv->rest);
}

bool csv_next(struct csv *csv, struct error *err)
{
    char ending;

    csv->line = csv->next_line++;
    csv->count = 0;
    buf_set_length(&csv->text, 0);
    do {
        start_cell(csv);
        if (*csv->rest != '"')
            read_plain(csv);
        else if (!read_quoted(csv, err))
            return error_wrap(err, "line %zu, column %zu", csv->line, csv->count);
        ending = *csv->rest;
        csv->rest += ending != '\0';
    } while (ending == csv->delimiter);
    for (size_t i = 0; i < csv->count; i++)
        csv->cells[i] = csv->text.data + csv->offsets[i];
    return true;
}

bool csv_record_is_empty(const struct csv *csv)
{
    return csv->text.length == csv->count;
}

void csv_release(struct csv *csv)
{
    free(csv->cells);
    free(csv->offsets);
    buf_release(&csv->text);
}
