/* A document for a comment or a job summary on GitHub or GitLab. */
#include <ctype.h>
#include <string.h>

#include "base/escape.h"
#include "base/utf8.h"
#include "report/document/writers.h"

/* Invisible, and enough to keep GitHub from reading a mention, a reference or a link. */
#define WORD_JOINER "&#8288;"

enum { NAME_COLUMNS = 100, TEXT_BYTES = 1000, INDENT = 2 };

/* How many of a document's table rows and of its other blocks, counted from its start. */
struct amount {
    size_t rows;
    size_t blocks;
};

struct writer {
    struct arena scratch;
    struct buf *out;
    size_t start;
    bool cuts_texts;
    struct amount allowed;
    struct amount seen;
    int depth; /* of sections */
};

static void write_blocks(struct writer *writer, const struct node *parent, size_t indent);

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c);
}

/* Whether a forge would link what starts with this character: @user, #1, !1, :emoji:, a URL. */
static bool starts_link(const char *start, const char *at)
{
    bool after_word = at > start && is_word_character(at[-1]);

    switch (*at) {
    case '@':
    case '#':
        return true;
    case '!':
    case '%':
    case '&':
        return isdigit((unsigned char)at[1]);
    case ':':
        return at[1] == '/' ||
               (!after_word && at[1] != ' ' && at[1] != '\0' && (at == start || at[-1] != ':'));
    case '.':
        return at - start >= 3 && text_starts_with(at - 3, "www");
    default:
        return false;
    }
}

/*
 * Leaves no markup, link, HTML, mention or runner command, in a table's cell or anywhere else.
 * On the line of a tag Markdown is not read, and backslashes would show.
 */
static void escape_markdown(struct buf *out, const char *text, bool in_tag)
{
    const char *start = text;

    while (*text) {
        bool breaks_link = starts_link(start, text);
        bool inside_word =
            text > start && is_word_character(text[-1]) && is_word_character(text[1]);
        /* At the start of a line these open a list, a rule or one of GitLab's quick actions. */
        bool opens_block = text == start && strchr("-+=/", *text);

        if (strchr("&<>", *text)) {
            buf_add(out, *text == '&' ? "&amp;" : *text == '<' ? "&lt;" : "&gt;");
            text++;
        } else {
            if (!in_tag &&
                (strchr("\\`*[]|~$#", *text) || (*text == '_' && !inside_word) || opens_block))
                buf_add_char(out, '\\');
            text = escape_character(out, text);
        }
        if (breaks_link)
            buf_add(out, WORD_JOINER);
    }
}

static bool is_plain_link(const char *url)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~:/?=&%+#";

    return url_is_safe(url) && url[strspn(url, allowed)] == '\0' && strlen(url) < TEXT_BYTES;
}

static const char *text_of(struct writer *writer, const struct node *node)
{
    const char *text =
        node->is_name ? utf8_shorten(&writer->scratch, node->text, NAME_COLUMNS) : node->text;
    /* Bounded in bytes too, because combining marks take no columns. */
    size_t length = writer->cuts_texts ? utf8_prefix(text, TEXT_BYTES) : strlen(text);

    return text[length] ? arena_printf(&writer->scratch, "%.*s…", (int)length, text) : text;
}

static void write_inline(struct writer *writer, const struct node *node, bool is_bold)
{
    if (node->kind == NODE_CHART) {
        if (node->chart->kind == CHART_SPARKLINE)
            text_sparkline(node->chart, "&nbsp;", writer->out);
        return;
    }

    /* Asterisks beside a blank are no emphasis. */
    const char *text = text_of(writer, node);
    const char *shown = is_bold ? text_trim(&writer->scratch, text) : text;
    const char *weight = is_bold && *shown ? "**" : "";
    bool is_link = is_plain_link(node->url);

    buf_printf(writer->out, "%s%s", weight, is_link ? "[" : "");
    escape_markdown(writer->out, shown, false);
    if (is_link)
        buf_printf(writer->out, "](%s)", node->url);
    buf_add(writer->out, weight);
    EACH_CHILD (child, node)
        if (!node_is_block(child) && node_is_shown(child, DETAIL_FULL))
            write_inline(writer, child, child->tone == TONE_STRONG);
}

static void write_label(struct writer *writer, const char *label)
{
    char *words = arena_strdup(&writer->scratch, label);

    words[0] = (char)toupper((unsigned char)words[0]);
    for (char *hyphen = words; (hyphen = strchr(hyphen, '-'));)
        *hyphen = ' ';
    escape_markdown(writer->out, words, false);
}

static void write_sentence(struct writer *writer, const struct node *node)
{
    if (node->label) {
        write_label(writer, node->label);
        buf_add(writer->out, ": ");
    }
    write_inline(writer, node, node->tone == TONE_STRONG);
    buf_add_char(writer->out, '\n');
}

static void write_headline(struct writer *writer, const struct node *node)
{
    if (node->label) {
        buf_printf(writer->out, "**%s%s", text_or(node->icon, ""), node->icon ? " " : "");
        write_label(writer, node->label);
        buf_add(writer->out, ":** ");
    }
    write_inline(writer, node, !node->label);
    buf_add(writer->out, node->label ? ".\n" : "\n");
}

static void start_block(struct writer *writer, size_t indent)
{
    if (writer->out->length > writer->start)
        buf_add_char(writer->out, '\n');
    buf_add_repeated(writer->out, " ", indent);
}

/* The fence is longer than any run of backticks within. */
static void write_code(struct writer *writer, const struct node *node, size_t indent)
{
    struct strings lines = code_lines(&writer->scratch, node->text);
    size_t fence = 3;

    for (const char *at = node->text; (at = strchr(at, '`')); at += strspn(at, "`"))
        fence = strspn(at, "`") < fence ? fence : strspn(at, "`") + 1;
    buf_add_repeated(writer->out, "`", fence);
    for (size_t i = 0; i <= lines.count; i++) {
        buf_add_char(writer->out, '\n');
        buf_add_repeated(writer->out, " ", indent);
        if (i < lines.count)
            escape_terminal(writer->out, lines.items[i]);
    }
    buf_add_repeated(writer->out, "`", fence);
    buf_add_char(writer->out, '\n');
}

static void write_row(struct writer *writer, const struct table_layout *table,
                      const struct node *row)
{
    const struct node *cell = row->first;

    for (size_t i = 0; cell && i < table->column_count; i++, cell = cell->next) {
        if (table->columns[i].detail == DETAIL_PAGE)
            continue;
        buf_add(writer->out, "| ");
        if (!text_equal(cell->text, "-") || table->columns[i].names_row)
            write_inline(writer, cell, cell->tone == TONE_STRONG || cell->tone == TONE_BAD);
        buf_add_char(writer->out, ' ');
    }
    buf_add(writer->out, "|\n");
}

/* A table has no room for remarks, so they follow it as a list, each under its row's name. */
static void write_remarks(struct writer *writer, const struct table_layout *table,
                          const struct node *row, bool *is_first)
{
    const struct node *name = row->first;
    const struct node *remark = row->first;

    for (size_t i = 0; remark && i < table->column_count; i++, remark = remark->next)
        name = table->columns[i].names_row ? remark : name;
    while (remark && !node_is_shown(remark, DETAIL_FULL))
        remark = remark->next;
    if (!remark)
        return;
    buf_add(writer->out, *is_first ? "\n- " : "- ");
    *is_first = false;
    write_inline(writer, name, true);
    if (remark->kind == NODE_SENTENCE) {
        buf_add(writer->out, ": ");
        write_sentence(writer, remark);
    } else {
        buf_add_char(writer->out, '\n');
    }

    struct node rest = { .kind = NODE_ROW };

    rest.first = remark->kind == NODE_SENTENCE ? remark->next : (struct node *)remark;
    write_blocks(writer, &rest, INDENT);
}

/* Writes the rows from `first` until `end` while they are allowed, and gives how many were not. */
static size_t write_rows(struct writer *writer, const struct table_layout *table,
                         const struct node *first, const struct node *end)
{
    size_t left_out = 0;

    start_block(writer, 0);
    if (table->headings) {
        write_row(writer, table, table->headings);
    } else {
        buf_add_repeated(writer->out, "| ", table->column_count);
        buf_add(writer->out, "|\n");
    }
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].detail != DETAIL_PAGE)
            buf_add(writer->out, table->columns[i].is_number ? "|--:" : "|---");
    buf_add(writer->out, "|\n");
    for (const struct node *row = first; row != end; row = row->next) {
        if (row->detail == DETAIL_PAGE)
            continue;
        if (writer->seen.rows++ < writer->allowed.rows)
            write_row(writer, table, row);
        else
            left_out++;
    }
    return left_out;
}

static void write_table(struct writer *writer, const struct node *node)
{
    const struct node *folded = node->first;
    size_t number = writer->seen.rows;
    size_t fold_count = 0;
    size_t left_out = 0;
    bool is_first = true;

    while (folded && !folded->is_folded)
        folded = folded->next;
    if (folded != node->first)
        left_out = write_rows(writer, node->layout, node->first, folded);
    for (const struct node *row = node->first; row != folded; row = row->next)
        if (row->detail != DETAIL_PAGE && number++ < writer->allowed.rows)
            write_remarks(writer, node->layout, row, &is_first);
    for (const struct node *row = folded; row; row = row->next)
        fold_count++;
    if (folded) {
        buf_printf(writer->out, "\n<details><summary>%zu %s%s</summary>\n", fold_count,
                   folded == node->first ? "" : "more ", node->layout->row_noun);
        left_out += write_rows(writer, node->layout, folded, NULL);
    }
    if (left_out)
        buf_printf(writer->out, "\n%zu more rows were left out to fit; the JSON report has all.\n",
                   left_out);
    buf_add(writer->out, folded ? "\n</details>\n" : "");
}

static void write_block(struct writer *writer, const struct node *node, size_t indent)
{
    if (node->kind != NODE_TABLE && node->kind != NODE_GROUP)
        start_block(writer, node->kind == NODE_LIST ? 0 : indent);
    if (node->kind == NODE_TABLE) {
        write_table(writer, node);
        return;
    }
    if (node->kind == NODE_TITLE || node->kind == NODE_SECTION) {
        buf_printf(writer->out, "%.*s ", node->kind == NODE_TITLE ? 2 : 3 + writer->depth,
                   "######");
        write_inline(writer, node, false);
        buf_add_char(writer->out, '\n');
    } else if (node->kind == NODE_FOLD) {
        buf_add(writer->out, "<details><summary>");
        escape_markdown(writer->out, text_of(writer, node), true);
        buf_add(writer->out, "</summary>\n");
    } else if (node->kind == NODE_HEADLINE) {
        write_headline(writer, node);
    } else if (node->kind == NODE_SENTENCE) {
        buf_add(writer->out, node->tone == TONE_WARNING ? "> " : "");
        write_sentence(writer, node);
    } else if (node->kind == NODE_CODE) {
        write_code(writer, node, indent);
    }
    writer->depth += node->kind == NODE_SECTION;
    write_blocks(writer, node, indent);
    writer->depth -= node->kind == NODE_SECTION;
    buf_add(writer->out, node->kind == NODE_FOLD ? "\n</details>\n" : "");
}

static void write_blocks(struct writer *writer, const struct node *parent, size_t indent)
{
    EACH_CHILD (child, parent) {
        if (!node_is_block(child) || child->kind == NODE_CHART ||
            !node_is_shown(child, DETAIL_FULL))
            continue;
        /* Remarks come and go with their rows. */
        if (parent->kind != NODE_ROW && writer->seen.blocks++ >= writer->allowed.blocks)
            continue;
        if (child->kind == NODE_SENTENCE &&
            (parent->kind == NODE_LIST || parent->kind == NODE_ROW)) {
            buf_printf(writer->out, "%*s- ", (int)indent, "");
            write_sentence(writer, child);
            write_blocks(writer, child, indent + INDENT);
        } else {
            write_block(writer, child, indent);
        }
    }
}

/* Writes the document anew, as far as it is allowed, and gives its size. */
static size_t rewrite(struct writer *writer, const struct node *root)
{
    buf_set_length(writer->out, writer->start);
    writer->seen = (struct amount){ 0 };
    write_blocks(writer, root, 0);
    if (writer->seen.blocks > writer->allowed.blocks)
        buf_add(writer->out, "\nThe rest was left out to fit; the JSON report has all.\n");
    arena_release(&writer->scratch);
    return writer->out->length - writer->start;
}

/* Sets `*allowed` to the largest count up to `high` with which the document fits. */
static void allow_most(struct writer *writer, const struct node *root, size_t *allowed, size_t high,
                       size_t limit)
{
    size_t low = 0;

    while (low < high) {
        *allowed = high - (high - low) / 2;
        if (rewrite(writer, root) <= limit)
            low = *allowed;
        else
            high = *allowed - 1;
    }
    *allowed = low;
}

void write_markdown(const struct node *root, size_t limit, struct buf *out)
{
    struct writer writer = { .out = out,
                             .start = out->length,
                             .cuts_texts = limit != SIZE_MAX,
                             .allowed = { SIZE_MAX, SIZE_MAX } };

    buf_reserve(out, 0);
    if (rewrite(&writer, root) <= limit)
        return;

    /* The rows get at least half of the room, however many notes there are. */
    struct amount all = writer.seen;

    writer.allowed.rows = 0;
    allow_most(&writer, root, &writer.allowed.blocks, all.blocks, limit / 2);
    allow_most(&writer, root, &writer.allowed.rows, all.rows, limit);
    rewrite(&writer, root);
}
