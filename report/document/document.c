#include "report/document/document.h"

#include <string.h>

#include "report/document/writers.h"

struct node *document_new(struct arena *arena, const char *title)
{
    struct node *root = ARENA_NEW(arena, struct node);

    *root = (struct node){ .kind = NODE_GROUP, .document = ARENA_NEW(arena, struct document) };
    *root->document = (struct document){ .arena = arena, .title = title };
    return root;
}

static struct node *add_node(struct node *parent, enum node_kind kind, const char *text)
{
    struct node *node = ARENA_NEW(parent->document->arena, struct node);

    *node = (struct node){ .kind = kind, .document = parent->document };
    node->text = text_is_empty(text) ? "" : arena_strdup(parent->document->arena, text);
    *(parent->last ? &parent->last->next : &parent->first) = node;
    parent->last = node;
    return node;
}

struct node *add_title(struct node *parent, const char *text)
{
    return add_node(parent, NODE_TITLE, text);
}

struct node *add_headline(struct node *parent, const char *label, enum tone tone, const char *text)
{
    struct node *node = add_node(parent, NODE_HEADLINE, text);

    node->label = label;
    node->tone = tone;
    return node;
}

struct node *add_sentence(struct node *parent, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    const char *text = arena_vprintf(parent->document->arena, format, args);
    va_end(args);
    return add_node(parent, NODE_SENTENCE, text);
}

struct node *add_fact(struct node *parent, const char *label, const char *text)
{
    struct node detached = { .document = parent->document };
    struct node *node = add_node(text ? parent : &detached, NODE_SENTENCE, text);

    node->label = label;
    return node;
}

void add_facts(struct node *parent, const char *label, const struct strings *texts)
{
    for (size_t i = 0; i < texts->count; i++)
        add_fact(parent, label, texts->items[i]);
}

struct node *add_code(struct node *parent, const char *text)
{
    return add_node(parent, NODE_CODE, text);
}

struct node *add_section(struct node *parent, const char *heading)
{
    return add_node(parent, NODE_SECTION, heading);
}

struct node *add_fold(struct node *parent, const char *summary)
{
    return add_node(parent, NODE_FOLD, summary);
}

struct node *add_list(struct node *parent)
{
    return add_node(parent, NODE_LIST, NULL);
}

struct node *add_group(struct node *parent)
{
    return add_node(parent, NODE_GROUP, NULL);
}

struct node *add_span(struct node *parent, enum tone tone, const char *text)
{
    struct node *node = add_node(parent, NODE_SPAN, text);

    node->tone = tone;
    return node;
}

struct node *add_table(struct node *parent, const struct table_column *columns, size_t count)
{
    struct arena *arena = parent->document->arena;
    struct node *node = add_node(parent, NODE_TABLE, NULL);

    node->layout = ARENA_NEW(arena, struct table_layout);
    node->layout->columns = arena_copy(arena, columns, count, sizeof *columns);
    node->layout->column_count = count;
    node->layout->row_noun = "rows";
    if (count && columns[0].heading)
        node->layout->headings = document_new(arena, NULL);
    for (size_t i = 0; node->layout->headings && i < count; i++)
        add_cell(node->layout->headings, columns[i].heading)->tone = TONE_MUTED;
    return node;
}

struct node *add_plain_table(struct node *parent, size_t column_count)
{
    return add_table(parent,
                     ARENA_ARRAY(parent->document->arena, struct table_column, column_count),
                     column_count);
}

struct node *add_row(struct node *table)
{
    return add_node(table, NODE_ROW, NULL);
}

struct node *add_cell(struct node *row, const char *text)
{
    return add_node(row, NODE_CELL, text);
}

struct node *add_pair(struct node *table, const char *name, const char *value)
{
    struct node *row = add_row(table);

    add_cell(row, name);
    add_cell(row, value);
    return row;
}

struct node *add_chart(struct node *parent, const char *caption, const struct chart *chart)
{
    struct node *node = add_node(parent, NODE_CHART, caption);

    node->chart = arena_copy(parent->document->arena, chart, 1, sizeof *chart);
    return node;
}

void add_data(struct node *parent, const char *id, const char *json)
{
    struct node *node = add_node(parent, NODE_DATA, json);

    node->label = id;
    node->detail = DETAIL_PAGE;
}

bool node_is_block(const struct node *node)
{
    if (node->kind == NODE_CHART)
        return node->chart->kind != CHART_SPARKLINE && node->chart->kind != CHART_RATIO;
    return node->kind > NODE_CELL;
}

bool node_is_shown(const struct node *node, enum detail room)
{
    if (node->kind == NODE_TABLE && !node->first)
        return false;
    if (node->kind != NODE_LIST && node->kind != NODE_GROUP)
        return node->detail <= room;
    EACH_CHILD (child, node)
        if (node_is_shown(child, room))
            return node->detail <= room;
    return false;
}

struct strings code_lines(struct arena *arena, const char *code)
{
    struct strings lines = text_split(arena, code, '\n');

    lines.count -= text_ends_with(code, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        struct strings pieces = text_split(arena, lines.items[i], '\t');

        lines.items[i] = strings_join(arena, &pieces, "    ");
    }
    return lines;
}

bool url_is_web(const char *url)
{
    return text_after(url, "https://") || text_after(url, "http://");
}

bool url_is_safe(const char *url)
{
    return url_is_web(url) || (url && !strpbrk(url, ":\\") && !strchr("/ \t\r\n", *url));
}
