/*
 * What a report says, apart from its format: a tree that is built once and then written as text,
 * Markdown or HTML. Every text in it is plain, and each writer escapes it for its own format.
 * Each add_ function appends a node with a copy of its text and gives it, so that its tone, detail
 * or link can be set. Labels, links and the arrays of charts are kept, not copied.
 */
#ifndef REPORT_DOCUMENT_DOCUMENT_H
#define REPORT_DOCUMENT_DOCUMENT_H

#include "base/buf.h"
#include "base/text.h"
#include "report/document/chart.h"

/* Which formats have room for a node: all, Markdown and HTML, or HTML alone. */
enum detail { DETAIL_BRIEF, DETAIL_FULL, DETAIL_PAGE };

enum node_kind {
    /* Within a line */
    NODE_SPAN,
    NODE_CELL,
    /* Blocks */
    NODE_TITLE,
    NODE_HEADLINE,
    NODE_SENTENCE,
    NODE_CODE,
    NODE_LIST,
    NODE_TABLE,
    NODE_ROW,
    NODE_SECTION,
    NODE_FOLD,
    NODE_GROUP,
    NODE_CHART,
    NODE_DATA
};

struct table_column {
    const char *heading; /* NULL in every column for a table without headings */
    bool is_number;
    bool names_row; /* Markdown repeats this cell before the row's remarks */
    enum detail detail;
};

struct table_layout {
    const struct table_column *columns;
    size_t column_count;
    struct node *headings; /* as a row; NULL without any */
    const char *row_noun;  /* "series", for the title over its folded rows */
    /* With these a page can filter and sort the rows: each name goes by one of their sort keys. */
    struct strings orders;
};

struct node {
    enum node_kind kind;
    enum tone tone;
    enum detail detail;
    bool is_name;   /* cut in the middle if it is long, except on a page */
    bool is_code;   /* set in fixed width on a page */
    bool is_folded; /* a row: Markdown folds the table from here on */
    bool ends_text; /* a block at the top: a terminal shows it last, next to the prompt */
    const char *text;
    const char *label; /* of a sentence or headline; of a row, the group that it counts in */
    const char *url;   /* http, https or relative; any other gives no link */
    union {
        const char *icon; /* of a headline */
        struct table_layout *layout;
        const double *sort_keys; /* of a row; the least comes first */
        const struct chart *chart;
    };
    struct document *document;
    struct node *first; /* its spans or cells, and then its blocks */
    struct node *last;
    struct node *next;
};

struct document {
    struct arena *arena;
    const char *title;      /* of a page's window */
    const char *commit_url; /* what precedes a SHA in a link; may be NULL */
};

#define EACH_CHILD(child, parent)                                                                  \
    for (const struct node *(child) = (parent)->first; (child); (child) = (child)->next)

/* Gives the root, to which blocks are added. */
struct node *document_new(struct arena *arena, const char *title);

struct node *add_title(struct node *parent, const char *text);
/* The finding that matters most. A label is its outcome, in the tone. It may hold blocks. */
struct node *add_headline(struct node *parent, const char *label, enum tone tone, const char *text);
struct node *add_sentence(struct node *parent, const char *format, ...) PRINTF_LIKE(2, 3);
/* A sentence after a lower-case label: "note: ...". A NULL text adds nothing to the document. */
struct node *add_fact(struct node *parent, const char *label, const char *text);
void add_facts(struct node *parent, const char *label, const struct strings *texts);
/* Lines to paste, or of source. */
struct node *add_code(struct node *parent, const char *text);

/* These hold blocks. A list holds sentences, and a group only keeps its blocks together. */
struct node *add_section(struct node *parent, const char *heading);
struct node *add_fold(struct node *parent, const char *summary);
struct node *add_list(struct node *parent);
struct node *add_group(struct node *parent);

/* More of a sentence, headline or cell, after its own text. */
struct node *add_span(struct node *parent, enum tone tone, const char *text);

/*
 * The columns are copied. A row takes a cell for each, where NULL is empty, and then any blocks as
 * remarks on it; without remarks it may stop short. On a page, a row with a block of DETAIL_PAGE
 * shows its blocks when it is opened. Put the important rows first: those that do not fit are left
 * out from the end.
 */
struct node *add_table(struct node *parent, const struct table_column *columns, size_t count);
/* Columns without headings, all set left. */
struct node *add_plain_table(struct node *parent, size_t column_count);
struct node *add_row(struct node *table);
struct node *add_cell(struct node *row, const char *text);
/* A row of two cells. */
struct node *add_pair(struct node *table, const char *name, const char *value);

/* The chart is copied. A sparkline or a ratio goes in a cell, and the others are blocks. */
struct node *add_chart(struct node *parent, const char *caption, const struct chart *chart);

/* JSON that a page carries for programs, in a script element with this id. */
void add_data(struct node *parent, const char *id, const char *json);

/* Whether it is http or https, as an address that came with results must be. NULL is not. */
bool url_is_web(const char *url);

struct terminal {
    bool coloured;
    size_t columns; /* for charts */
};

void write_text(const struct node *root, struct terminal terminal, struct buf *out);
/* At most `limit` bytes, which is 20,000 or more, or SIZE_MAX. It says what it left out. */
void write_markdown(const struct node *root, size_t limit, struct buf *out);
/* One page that fetches nothing. */
void write_html(const struct node *root, struct buf *out);

#endif
