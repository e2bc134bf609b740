/* A document as one page. It reads without scripts, which add sorting, filtering and charts. */
#include <math.h>
#include <string.h>

#include "base/embedded.h"
#include "base/escape.h"
#include "base/version.h"
#include "report/document/writers.h"

struct writer {
    struct arena scratch;
    struct buf *out;
    struct run_index runs;
    bool has_charts;
    bool has_flame_graph;
    double reach; /* of the ratios in the table at hand */
    int depth;    /* of sections */
};

static void write_blocks(struct writer *writer, const struct node *parent);

static void write_between(struct writer *writer, const char *before, const char *text,
                          const char *after)
{
    buf_add(writer->out, before);
    escape_html(writer->out, text);
    buf_add(writer->out, after);
}

/* In JSON "<" occurs only within strings, where it could end the element or open a comment. */
static void write_json(struct writer *writer, const char *id, const char *json)
{
    write_between(writer, "<script type=\"application/json\" id=\"", id, "\">");
    for (const char *at = json; *at; at++) {
        if (*at == '<')
            buf_add(writer->out, "\\u003c");
        else
            buf_add_char(writer->out, *at);
    }
    buf_add(writer->out, "</script>\n");
}

static void write_script(struct writer *writer, const char *path)
{
    buf_printf(writer->out, "<script>\n%s</script>\n", embedded_text(path));
}

static void open_element(struct writer *writer, const char *tag, enum tone tone)
{
    if (tone == TONE_PLAIN)
        buf_printf(writer->out, "<%s>", tag);
    else
        buf_printf(writer->out, "<%s class=\"%s\">", tag, html_tone_class(tone));
}

static void write_inline(struct writer *writer, const struct node *node)
{
    bool is_link = url_is_safe(node->url);

    if (is_link)
        write_between(writer, "<a rel=\"noreferrer\" href=\"", node->url, "\">");
    write_between(writer, node->is_code ? "<code>" : "", node->text,
                  node->is_code ? "</code>" : "");
    buf_add(writer->out, is_link ? "</a>" : "");
    EACH_CHILD (child, node) {
        if (node_is_block(child))
            continue;
        open_element(writer, "span", child->tone);
        if (child->kind != NODE_CHART)
            write_inline(writer, child);
        else if (child->chart->kind == CHART_RATIO)
            html_ratio(child->chart, writer->reach, writer->out);
        else
            html_sparkline(child->chart, writer->out);
        buf_add(writer->out, "</span>");
    }
}

static void write_line(struct writer *writer, const char *tag, const struct node *node)
{
    open_element(writer, tag, node->tone);
    if (node->label)
        write_between(writer, "<span class=\"label\">", node->label, "</span> <span>");
    write_inline(writer, node);
    buf_printf(writer->out, "%s</%s>\n", node->label ? "</span>" : "", tag);
}

static void write_headline(struct writer *writer, const struct node *node)
{
    buf_printf(writer->out, "<header class=\"card is-%s\">\n", html_tone_class(node->tone));
    if (node->label)
        write_between(writer, "<h1><span class=\"outcome\">", node->label, "</span> ");
    else
        buf_add(writer->out, "<p class=\"headline\">");
    write_inline(writer, node);
    buf_add(writer->out, node->label ? "</h1>\n" : "</p>\n");
    write_blocks(writer, node);
    buf_add(writer->out, "</header>\n");
}

static void write_chart(struct writer *writer, const struct node *node)
{
    if (node->chart->kind == CHART_FLAME) {
        write_between(writer, "<figure><figcaption>", node->text, "</figcaption>");
        html_flame_graph(node->chart->ranking, writer->out);
        writer->has_flame_graph = true;
    } else {
        writer->has_charts = true;
        buf_printf(writer->out, "<figure data-tone=\"%s\"", html_tone_class(node->tone));
        if (node->chart->script)
            write_between(writer, " data-script=\"", node->chart->script, "\">");
        else
            write_between(writer, " data-chart=\"",
                          html_chart_json(&writer->scratch, node->chart, &writer->runs), "\">");
        write_line(writer, "figcaption", &(struct node){ .text = node->text, .url = node->url });
    }
    buf_add(writer->out, "</figure>\n");
}

static const char *column_class(const struct table_column *column)
{
    if (column->names_row || column->is_number)
        return column->names_row ? " class=\"name\"" : " class=\"number\"";
    return column->detail == DETAIL_BRIEF  ? ""
           : column->detail == DETAIL_FULL ? " class=\"extra\""
                                           : " class=\"plot\"";
}

/* A body for each row keeps its remarks with it when the rows are sorted. */
static void write_row(struct writer *writer, const struct table_layout *table,
                      const struct node *row)
{
    const struct node *cell = row->first;
    bool opens = false;

    EACH_CHILD (child, row)
        opens |= node_is_block(child) && child->detail == DETAIL_PAGE;
    buf_add(writer->out, "<tbody");
    if (row->label)
        write_between(writer, " data-group=\"", row->label, "\"");
    for (size_t i = 0; row->sort_keys && i < table->orders.count; i++)
        buf_printf(writer->out, " data-key%zu=\"%.6g\"", i,
                   isfinite(row->sort_keys[i]) ? row->sort_keys[i] : 0);
    buf_add(writer->out, "><tr>");
    for (size_t i = 0; cell && i < table->column_count; i++, cell = cell->next) {
        bool is_handle = opens && table->columns[i].names_row;

        buf_printf(writer->out, "<td%s>%s", column_class(&table->columns[i]),
                   is_handle ? "<details><summary>" : "");
        if (cell->tone != TONE_PLAIN)
            open_element(writer, "span", cell->tone);
        write_inline(writer, cell);
        buf_printf(writer->out, "%s%s</td>", cell->tone != TONE_PLAIN ? "</span>" : "",
                   is_handle ? "</summary></details>" : "");
    }
    if (cell) {
        buf_printf(writer->out, "</tr>\n<tr class=\"remarks\"><td colspan=\"%zu\">",
                   table->column_count);
        write_blocks(writer, row);
        buf_add(writer->out, "</td>");
    }
    buf_add(writer->out, "</tr></tbody>\n");
}

static void write_table(struct writer *writer, const struct node *node)
{
    const struct table_layout *table = node->layout;
    struct ratio_scale scale = html_ratio_scale(node);

    buf_add(writer->out, "<div class=\"table\"><table");
    if (table->orders.count)
        write_between(writer, " data-orders=\"",
                      strings_join(&writer->scratch, &table->orders, "|"), "\"");
    buf_add(writer->out, "><thead><tr>");
    for (size_t i = 0; table->headings && i < table->column_count; i++) {
        const struct table_column *column = &table->columns[i];

        buf_printf(writer->out, "<th%s>", column_class(column));
        escape_html(writer->out, text_or(column->heading, ""));
        if (column->detail == DETAIL_PAGE && text_is_empty(column->heading))
            html_ratio_axis(&scale, writer->out);
        buf_add(writer->out, "</th>");
    }
    buf_add(writer->out, "</tr></thead>\n");
    EACH_CHILD (row, node) {
        writer->reach = scale.reach;
        write_row(writer, table, row);
    }
    buf_add(writer->out, "</table></div>\n");
}

static void write_section(struct writer *writer, const struct node *node)
{
    bool is_outer = writer->depth++ == 0;

    write_line(writer, is_outer ? "h2" : "h3", node);
    buf_add(writer->out, is_outer ? "<section class=\"card\">\n" : "<section>\n");
    write_blocks(writer, node);
    buf_add(writer->out, "</section>\n");
    writer->depth--;
}

static void write_list(struct writer *writer, const struct node *node)
{
    buf_add(writer->out, "<ul>\n");
    EACH_CHILD (item, node) {
        buf_add(writer->out, "<li>");
        write_line(writer, "p", item);
        write_blocks(writer, item);
        buf_add(writer->out, "</li>");
    }
    buf_add(writer->out, "</ul>\n");
}

static void write_block(struct writer *writer, const struct node *node)
{
    struct strings lines;

    switch (node->kind) {
    case NODE_HEADLINE:
        write_headline(writer, node);
        break;
    case NODE_SECTION:
        write_section(writer, node);
        break;
    case NODE_LIST:
        write_list(writer, node);
        break;
    case NODE_TABLE:
        write_table(writer, node);
        break;
    case NODE_CHART:
        write_chart(writer, node);
        break;
    case NODE_DATA:
        write_json(writer, node->label, node->text);
        break;
    case NODE_CODE:
        lines = code_lines(&writer->scratch, node->text);
        write_between(writer, "<pre>\n", strings_join(&writer->scratch, &lines, "\n"), "</pre>\n");
        break;
    case NODE_FOLD:
        buf_add(writer->out, "<details class=\"fold\">");
        write_line(writer, "summary", node);
        write_blocks(writer, node);
        buf_add(writer->out, "</details>\n");
        break;
    case NODE_GROUP:
        buf_add(writer->out, "<div>\n");
        write_blocks(writer, node);
        buf_add(writer->out, "</div>\n");
        break;
    default:
        write_line(writer, node->kind == NODE_TITLE ? "h1" : "p", node);
        write_blocks(writer, node);
    }
}

static void write_blocks(struct writer *writer, const struct node *parent)
{
    EACH_CHILD (child, parent)
        if (node_is_block(child) && node_is_shown(child, DETAIL_PAGE))
            write_block(writer, child);
}

/* Leaves the head open. `files` are the sources of styles, scripts and images besides the page. */
static void start_page(struct writer *writer, const struct node *root, const char *files)
{
    buf_printf(writer->out,
               "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
               "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
               "<meta name=\"generator\" content=\"benchgate " BENCHGATE_VERSION "\">\n"
               "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
               "style-src 'unsafe-inline'%s; script-src 'unsafe-inline'%s%s%s\">\n",
               files, files, *files ? "; img-src" : "", files);
    write_between(writer, "<title>", text_or(root->document->title, "benchgate"), "</title>\n");
}

void write_html(const struct node *root, struct buf *out)
{
    struct writer writer = { .out = out, .runs.arena = &writer.scratch };

    start_page(&writer, root, "");
    buf_printf(out, "<style>\n%s</style>\n</head>\n<body>\n<main>\n",
               embedded_text("report/document/page.css"));
    write_blocks(&writer, root);
    buf_add(out, "</main>\n<footer class=\"muted\">benchgate " BENCHGATE_VERSION "</footer>\n");
    write_script(&writer, "report/document/tables.js");
    if (writer.has_charts) {
        write_json(&writer, "run-data",
                   html_runs_json(&writer.scratch, root->document, &writer.runs));
        write_script(&writer, "report/document/charts.js");
        write_script(&writer, "report/document/history.js");
        write_script(&writer, "report/document/figures.js");
    }
    if (writer.has_flame_graph)
        write_script(&writer, "report/document/flame.js");
    buf_add(out, "</body>\n</html>\n");
    arena_release(&writer.scratch);
}

void write_framed_html(const struct node *root, const struct page_frame *frame, struct buf *out)
{
    struct writer writer = { .out = out };

    start_page(&writer, root, " 'self' file:");
    buf_printf(out, "%s</head>\n<body>\n%s<main>\n", frame->head, frame->before);
    write_blocks(&writer, root);
    buf_printf(out, "</main>\n%s</body>\n</html>\n", frame->after);
    arena_release(&writer.scratch);
}
