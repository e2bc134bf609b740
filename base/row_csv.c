#include "base/row_csv.h"

#include "base/escape.h"
#include "base/row_fields.h"

void row_csv_add_header(struct buf *out)
{
    for (size_t i = 0; i < ROW_FIELD_COUNT; i++)
        buf_printf(out, "%s%c", row_fields[i].name, i + 1 < ROW_FIELD_COUNT ? ',' : '\n');
}

static void add_as_json(struct buf *out, const struct row *row, const struct row_field *field,
                        struct buf *cell)
{
    struct json_writer json = { .out = cell };

    buf_set_length(cell, 0);
    row_field_put(&json, NULL, row, field);
    if (cell->data[0] == '[' || cell->data[0] == '{')
        escape_csv(out, cell->data);
    else if (!text_equal(cell->data, "null"))
        buf_add(out, cell->data);
}

void row_csv_add(struct buf *out, const struct row *row)
{
    struct arena scratch = { 0 };
    struct buf cell = { 0 };

    buf_add(&cell, "");
    for (size_t i = 0; i < ROW_FIELD_COUNT; i++) {
        const char *text = row_field_text(&scratch, row, &row_fields[i]);

        if (text)
            escape_csv(out, text);
        else
            add_as_json(out, row, &row_fields[i], &cell);
        buf_add_char(out, i + 1 < ROW_FIELD_COUNT ? ',' : '\n');
    }
    buf_release(&cell);
    arena_release(&scratch);
}
