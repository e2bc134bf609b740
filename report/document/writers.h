/* What the three writers share. Nothing outside this folder needs it. */
#ifndef REPORT_DOCUMENT_WRITERS_H
#define REPORT_DOCUMENT_WRITERS_H

#include "report/document/html.h"

bool node_is_block(const struct node *node);
/* Whether a format with this much room shows the node. Empty lists and tables are never shown. */
bool node_is_shown(const struct node *node, enum detail room);
struct strings code_lines(struct arena *arena, const char *code);
bool url_is_safe(const char *url);

/*
 * For each run, whether it is so far from its neighbours that a chart's scale should leave it out.
 * Those under test never are, nor is a level that lasts.
 */
const bool *chart_outliers(struct arena *arena, const struct chart_runs *runs);
const char *chart_subject(const struct chart_runs *runs, size_t run);

/* The heights of a sparkline, from 0 to 1: medians of the past runs, then each run under test. */
double *sparkline_heights(struct arena *arena, const struct chart_runs *runs, size_t *count);

struct chart_extent {
    double low;
    double high;
};

/* Of the values not left out, and at least a tenth of them wide, so that steady looks steady. */
struct chart_extent chart_extent_of(const double *values, const bool *left_out, size_t count);
/* From 0 to 1. */
double chart_share(double value, struct chart_extent extent);

/* A dot for each run, over an axis that shows the marks; at most `columns` wide. */
void text_history_chart(const struct chart *chart, size_t columns, struct buf *out);
/* One line of bars, with `gap` before the runs under test. */
void text_sparkline(const struct chart *chart, const char *gap, struct buf *out);

const char *html_tone_class(enum tone tone);

void html_sparkline(const struct chart *chart, struct buf *out);

/* The logarithmic scale of a table's ratios. */
struct ratio_scale {
    double reach; /* the ratio at its right end */
    bool has_better[BETTER_HIGHER + 1];
};

struct ratio_scale html_ratio_scale(const struct node *table);
void html_ratio_axis(const struct ratio_scale *scale, struct buf *out);
void html_ratio(const struct chart *chart, double reach, struct buf *out);

/*
 * Callers lie above callees and the heaviest of siblings on the left. Widths are the head's; with
 * a base, the colour says whether the cost grew or shrank beyond sampling noise.
 */
void html_flame_graph(const struct ranking *ranking, struct buf *out);

#endif
