#include "base/table.h"

#include "base/escape.h"
#include "base/utf8.h"

struct table_cell {
    const char *text;
    enum colour colour;
    struct strings remarks; /* on the last cell of a row */
};

static void add_painted(struct buf *out, bool coloured, enum colour colour, const char *safe_text)
{
    static const char *const codes[] = {
        [COLOUR_BOLD] = "1",    [COLOUR_DIM] = "2",    [COLOUR_RED] = "31",
        [COLOUR_YELLOW] = "33", [COLOUR_GREEN] = "32",
    };

    if (coloured && colour != COLOUR_NONE && *safe_text)
        buf_printf(out, "\033[%sm%s\033[0m", codes[colour], safe_text);
    else
        buf_add(out, safe_text);
}

void colour_add(struct buf *out, bool coloured, enum colour colour, const char *text)
{
    struct buf safe = { 0 };

    escape_terminal(&safe, text);
    add_painted(out, coloured, colour, buf_text(&safe));
    buf_release(&safe);
}

void table_add_coloured(struct table *table, const char *text, enum colour colour)
{
    struct table_cell *cell = ARENA_PUSH(table->arena, table->cells, table->count);

    cell->text = terminal_text(table->arena, text_or(text, ""));
    cell->colour = colour;
}

void table_add(struct table *table, const char *text)
{
    table_add_coloured(table, text, COLOUR_NONE);
}

void table_add_remark(struct table *table, const char *text)
{
    strings_add(table->arena, &table->cells[table->count - 1].remarks,
                terminal_text(table->arena, text));
}

static void render_row(const struct table *table, const struct table_cell *cells,
                       const size_t *widths, struct buf *out)
{
    const char *indent = text_or(table->indent, "");
    const struct strings *remarks = &cells[table->columns - 1].remarks;
    /* Blanks wait for the next text, so that no line ends in them. */
    size_t owed = 0;

    buf_add(out, indent);
    for (size_t column = 0; column < table->columns; column++) {
        size_t spare = widths[column] - utf8_width(cells[column].text);
        size_t before = table->alignment && table->alignment[column] == 'r' ? spare : 0;

        owed += before;
        if (*cells[column].text) {
            buf_add_repeated(out, " ", owed);
            add_painted(out, table->coloured, cells[column].colour, cells[column].text);
            owed = 0;
        }
        owed += spare - before + (widths[column] ? 2 : 0);
    }
    buf_add_char(out, '\n');
    for (size_t i = 0; i < remarks->count; i++) {
        buf_printf(out, "%s    ", indent);
        add_painted(out, table->coloured, COLOUR_DIM, remarks->items[i]);
        buf_add_char(out, '\n');
    }
}

void table_render(const struct table *table, struct buf *out)
{
    size_t *widths = ARENA_ARRAY(table->arena, size_t, table->columns);

    for (size_t i = 0; i < table->count; i++) {
        size_t width = utf8_width(table->cells[i].text);

        if (width > widths[i % table->columns])
            widths[i % table->columns] = width;
    }
    for (size_t i = 0; table->columns && i + table->columns <= table->count; i += table->columns)
        render_row(table, &table->cells[i], widths, out);
}
