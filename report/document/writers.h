/* What the three writers share. Nothing outside this folder needs it. */
#ifndef REPORT_DOCUMENT_WRITERS_H
#define REPORT_DOCUMENT_WRITERS_H

#include "base/map.h"
#include "report/document/document.h"

bool node_is_block(const struct node *node);
/* Whether a format with this much room shows the node. Empty lists and tables are never shown. */
bool node_is_shown(const struct node *node, enum detail room);
struct strings code_lines(struct arena *arena, const char *code);
bool url_is_safe(const char *url);

/* A dot for each run, over an axis that shows the marks; at most `columns` wide. */
void text_history_chart(const struct chart *chart, size_t columns, struct buf *out);
/* One line of bars, with `gap` before the runs under test. */
void text_sparkline(const struct chart_runs *runs, const char *gap, struct buf *out);

/* HTML content, or a quoted attribute value. */
void escape_html(struct buf *out, const char *text);
const char *html_tone_class(enum tone tone);

/* The charts of a page refer by number to where each value was measured. */
struct run_index {
    struct map numbers;
    const struct row **rows; /* one for each run and host */
    size_t count;
};

/* What charts.js draws from: a history or distributions, and the page's runs. */
const char *html_chart_json(struct arena *arena, const struct chart *chart, struct run_index *runs);
const char *html_runs_json(struct arena *arena, const struct document *document,
                           const struct run_index *runs);

/* The ratio at the right end of the logarithmic scale that holds a table's ratios. */
double html_ratio_reach(const struct node *table);
void html_ratio_axis(double reach, struct buf *out);
void html_ratio(const struct chart_ratio *ratio, double reach, struct buf *out);

/*
 * Callers lie above callees and the heaviest of siblings on the left. Widths are the head's; with
 * a base, the colour says whether the cost grew or shrank beyond sampling noise.
 */
void html_flame_graph(const struct ranking *ranking, struct buf *out);

#endif
