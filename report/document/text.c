/* A document for a terminal or a CI log. */
#include "base/escape.h"
#include "base/utf8.h"
#include "report/document/writers.h"

enum { NAME_COLUMNS = 70, INDENT = 2, REMARK_INDENT = 4, COLUMN_GAP = 2 };

struct writer {
    struct arena scratch;
    struct terminal terminal;
    struct buf *out;
    const struct node *previous; /* the last block that was written */
    size_t label_width;          /* the facts of a headline line up */
};

static void write_blocks(struct writer *writer, const struct node *parent, size_t indent);

static void paint(const struct writer *writer, enum tone tone, const char *text)
{
    static const char *const codes[] = { [TONE_STRONG] = "1",
                                         [TONE_MUTED] = "2",
                                         [TONE_BAD] = "31",
                                         [TONE_GOOD] = "32",
                                         [TONE_WARNING] = "33" };
    bool is_painted = writer->terminal.coloured && tone != TONE_PLAIN && *text;

    if (is_painted)
        buf_printf(writer->out, "\033[%sm", codes[tone]);
    escape_terminal(writer->out, text);
    if (is_painted)
        buf_add(writer->out, "\033[0m");
}

static void write_inline(struct writer *writer, const struct node *node, enum tone tone)
{
    if (node->kind == NODE_CHART) {
        if (node->chart->kind == CHART_SPARKLINE)
            text_sparkline(node->chart, " ", writer->out);
        return;
    }
    paint(writer, tone,
          node->is_name ? utf8_shorten(&writer->scratch, node->text, NAME_COLUMNS) : node->text);
    EACH_CHILD (child, node)
        if (!node_is_block(child) && node_is_shown(child, DETAIL_BRIEF))
            write_inline(writer, child, child->tone ? child->tone : tone);
}

static void write_line(struct writer *writer, const struct node *node, enum tone tone,
                       size_t indent)
{
    bool has_outcome = node->kind == NODE_HEADLINE && node->label;

    buf_add_repeated(writer->out, " ", indent);
    if (node->label) {
        paint(writer, has_outcome ? node->tone : TONE_PLAIN, node->label);
        buf_add(writer->out, ": ");
        for (size_t width = utf8_width(node->label); width < writer->label_width; width++)
            buf_add_char(writer->out, ' ');
    }
    write_inline(writer, node, has_outcome ? TONE_PLAIN : node->tone ? node->tone : tone);
    buf_add_char(writer->out, '\n');
}

/* Measured by writing it without colour and taking it back. */
static size_t width_of(struct writer *writer, const struct node *cell)
{
    size_t start = writer->out->length;
    bool coloured = writer->terminal.coloured;

    writer->terminal.coloured = false;
    write_inline(writer, cell, TONE_PLAIN);
    writer->terminal.coloured = coloured;

    size_t width = utf8_width(buf_text(writer->out) + start);

    buf_set_length(writer->out, start);
    return width;
}

static void widen_columns(struct writer *writer, const struct table_layout *table,
                          const struct node *row, size_t *widths)
{
    const struct node *cell = row->first;

    for (size_t i = 0; cell && i < table->column_count; i++, cell = cell->next) {
        size_t width = table->columns[i].detail == DETAIL_BRIEF ? width_of(writer, cell) : 0;

        widths[i] = width > widths[i] ? width : widths[i];
    }
}

static void write_row(struct writer *writer, const struct table_layout *table,
                      const struct node *row, const size_t *widths, size_t indent)
{
    const struct node *cell = row->first;
    /* Blanks wait for the next text, so that no line ends in them. */
    size_t owed = indent;

    for (size_t i = 0; cell && i < table->column_count; i++, cell = cell->next) {
        if (widths[i] == 0)
            continue;

        size_t width = width_of(writer, cell);
        size_t before = table->columns[i].is_number ? widths[i] - width : 0;

        owed += before;
        if (width) {
            buf_add_repeated(writer->out, " ", owed);
            write_inline(writer, cell, cell->tone);
            owed = 0;
        }
        owed += widths[i] - width - before + COLUMN_GAP;
    }
    buf_add_char(writer->out, '\n');
    writer->previous = row;
    write_blocks(writer, row, indent + REMARK_INDENT);
}

static void write_left_out(struct writer *writer, const char *what, size_t indent)
{
    buf_add_repeated(writer->out, " ", indent);
    buf_printf(writer->out, "and %s; --all shows %s\n", terminal_text(&writer->scratch, what),
               text_starts_with(what, "1 ") ? "it" : "them");
}

static void write_table(struct writer *writer, const struct node *node, size_t indent)
{
    const struct table_layout *table = node->layout;
    size_t *widths = ARENA_ARRAY(&writer->scratch, size_t, table->column_count);
    size_t left_out = 0;

    EACH_CHILD (row, node)
        if (row->detail == DETAIL_BRIEF)
            widen_columns(writer, table, row, widths);
    if (table->headings) {
        widen_columns(writer, table, table->headings, widths);
        write_row(writer, table, table->headings, widths, indent);
    }
    EACH_CHILD (row, node)
        if (row->detail == DETAIL_BRIEF)
            write_row(writer, table, row, widths, indent);
    EACH_CHILD (row, node) {
        left_out += row->detail == DETAIL_FULL;
        if (!left_out || (row->next && text_equal(row->label, row->next->label)))
            continue;
        write_left_out(writer,
                       arena_printf(&writer->scratch, "%zu more %s", left_out,
                                    text_or(row->label, table->row_noun)),
                       indent);
        left_out = 0;
    }
}

static bool stands_apart(const struct node *node)
{
    return node->kind == NODE_TABLE || node->kind == NODE_CHART || node->kind == NODE_CODE ||
           node->kind == NODE_SECTION || node->kind == NODE_TITLE;
}

/* Indented blocks belong to the line above them, so only those at the top are set apart. */
static bool needs_blank_line(const struct node *previous, const struct node *node, size_t indent)
{
    return previous && indent == 0 &&
           (node->kind == NODE_LIST || stands_apart(node) || stands_apart(previous));
}

static void write_block(struct writer *writer, const struct node *node, enum tone tone,
                        size_t indent)
{
    if (!node_is_shown(node, DETAIL_BRIEF)) {
        if (node->kind == NODE_FOLD)
            write_left_out(writer, node->text, indent);
        return;
    }
    if (node->kind == NODE_GROUP || node->kind == NODE_FOLD) {
        write_blocks(writer, node, indent);
        return;
    }
    if (node->kind == NODE_CHART && node->chart->kind != CHART_HISTORY)
        return;
    if (needs_blank_line(writer->previous, node, indent))
        buf_add_char(writer->out, '\n');
    writer->previous = NULL;
    if (node->kind == NODE_TABLE) {
        write_table(writer, node, indent);
    } else if (node->kind == NODE_CHART) {
        text_history_chart(node->chart, writer->terminal.columns, writer->out);
    } else if (node->kind == NODE_LIST) {
        write_blocks(writer, node, indent);
    } else if (node->kind == NODE_CODE) {
        struct strings lines = code_lines(&writer->scratch, node->text);

        for (size_t i = 0; i < lines.count; i++)
            write_line(writer, &(struct node){ .text = lines.items[i] }, TONE_PLAIN, indent);
    } else {
        write_line(writer, node, node->kind == NODE_SENTENCE ? tone : TONE_STRONG, indent);
        EACH_CHILD (child, node)
            if (node->kind == NODE_HEADLINE && child->label &&
                utf8_width(child->label) > writer->label_width)
                writer->label_width = utf8_width(child->label);
        write_blocks(writer, node, indent + INDENT);
        writer->label_width = node->kind == NODE_HEADLINE ? 0 : writer->label_width;
    }
    writer->previous = node;
}

static void write_blocks(struct writer *writer, const struct node *parent, size_t indent)
{
    enum tone tone = parent->kind == NODE_ROW ? TONE_MUTED : TONE_PLAIN;

    for (int is_ending = 0; is_ending <= 1; is_ending++)
        EACH_CHILD (child, parent)
            if (node_is_block(child) && child->ends_text == is_ending)
                write_block(writer, child, tone, indent);
}

void write_text(const struct node *root, struct terminal terminal, struct buf *out)
{
    struct writer writer = { .terminal = terminal, .out = out };

    write_blocks(&writer, root, 0);
    arena_release(&writer.scratch);
}
