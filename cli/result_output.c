#include "cli/result_output.h"

#include <string.h>

#include "base/escape.h"
#include "base/json_writer.h"
#include "base/number.h"
#include "cli/print.h"

enum { MOST_TABLE_COLUMNS = 14, SHORT_SHA = 12, WHOLE_SHA = 40 };

static const char *const *cells_of(const struct selection *result, size_t row)
{
    return result->cells + row * result->column_count;
}

static bool is_number(const struct column *column)
{
    return column->kind == COLUMN_EXACT || column->kind == COLUMN_REAL;
}

static bool is_unit(const struct column *column)
{
    return text_equal(column->name, "unit");
}

static const char *cell_for_people(struct arena *arena, const struct column *column,
                                   const char *cell, const char *unit)
{
    double value;

    if (!cell)
        return "-";
    if (column->kind == COLUMN_REAL && number_parse(cell, &value))
        return number_with_unit(arena, value, unit);
    if (column->kind == COLUMN_TIME)
        return arena_printf(arena, "%.10s %.5s", cell, cell + strcspn(cell, "T") + 1);
    if (text_ends_with(column->name, "sha") && strlen(cell) >= WHOLE_SHA)
        return arena_strndup(arena, cell, SHORT_SHA);
    return cell;
}

static bool is_constant(const struct selection *result, size_t column)
{
    for (size_t row = 1; row < result->row_count; row++)
        if (!text_equal(cells_of(result, row)[column], result->cells[column]))
            return false;
    return true;
}

/* A text that every row shares is said once, above the table, which then fits more terminals. */
static bool *add_shared(struct node *parent, const struct selection *result)
{
    struct arena *arena = parent->document->arena;
    bool *is_shared = ARENA_ARRAY(arena, bool, result->column_count);
    struct node *table = add_plain_table(parent, 2);

    for (size_t i = 0; i < result->column_count; i++) {
        const struct column *column = &result->columns[i];

        is_shared[i] = is_unit(column) || (column->kind == COLUMN_TEXT && is_constant(result, i));
        if (is_shared[i] && result->cells[i] && !is_unit(column))
            add_pair(table, arena_printf(arena, "%s:", column->name), result->cells[i]);
    }
    return is_shared;
}

static const char *unit_of(const struct selection *result, size_t row)
{
    for (size_t i = 0; i < result->column_count; i++)
        if (is_unit(&result->columns[i]))
            return cells_of(result, row)[i];
    return NULL;
}

static void add_as_table(struct node *parent, const struct selection *result)
{
    struct arena *arena = parent->document->arena;
    const bool *is_shared = add_shared(parent, result);
    struct table_column *columns = NULL;
    size_t count = 0;

    for (size_t i = 0; i < result->column_count; i++)
        if (!is_shared[i])
            *ARENA_PUSH(arena, columns, count) =
                (struct table_column){ result->columns[i].name,
                                       .is_number = is_number(&result->columns[i]) };

    struct node *table = add_table(parent, columns, count);

    for (size_t row = 0; count && row < result->row_count; row++) {
        struct node *line = add_row(table);

        for (size_t i = 0; i < result->column_count; i++)
            if (!is_shared[i])
                add_cell(line, cell_for_people(arena, &result->columns[i], cells_of(result, row)[i],
                                               unit_of(result, row)));
    }
}

static void add_as_fields(struct node *parent, const struct selection *result)
{
    for (size_t row = 0; row < result->row_count; row++) {
        struct node *table = add_plain_table(parent, 2);

        for (size_t i = 0; i < result->column_count; i++)
            add_pair(table, result->columns[i].name, text_or(cells_of(result, row)[i], "-"))
                ->first->tone = TONE_STRONG;
    }
}

void result_write_text(struct arena *arena, const struct selection *result, struct buf *out)
{
    struct node *root = document_new(arena, NULL);

    if (result->column_count > MOST_TABLE_COLUMNS || result->row_count == 1)
        add_as_fields(root, result);
    else if (result->row_count)
        add_as_table(root, result);
    print_document(root, "text", out);
}

void result_write_csv(const struct selection *result, struct buf *out)
{
    for (size_t i = 0; i < result->column_count; i++)
        buf_printf(out, "%s%s", i ? "," : "", result->columns[i].name);
    buf_add_char(out, '\n');
    for (size_t row = 0; row < result->row_count; row++) {
        for (size_t i = 0; i < result->column_count; i++) {
            const char *cell = text_or(cells_of(result, row)[i], "");

            buf_add(out, i ? "," : "");
            if (is_number(&result->columns[i]))
                buf_add(out, cell);
            else
                escape_csv(out, cell);
        }
        buf_add_char(out, '\n');
    }
}

void result_write_json(const struct selection *result, struct buf *out)
{
    buf_add_char(out, '[');
    for (size_t row = 0; row < result->row_count; row++) {
        struct json_writer json = { .out = out };

        buf_add(out, row ? ",\n" : "\n");
        json_open_object(&json, NULL);
        for (size_t i = 0; i < result->column_count; i++) {
            const struct column *column = &result->columns[i];
            const char *cell = cells_of(result, row)[i];

            if (!cell || column->kind == COLUMN_TEXT || column->kind == COLUMN_TIME)
                json_put_string(&json, column->name, cell);
            else
                json_put_encoded(&json, column->name, cell);
        }
        json_close_object(&json);
    }
    buf_add(out, result->row_count ? "\n]\n" : "]\n");
}
