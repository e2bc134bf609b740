/* How reports for people name series, commits and ratios. Every text is plain. */
#ifndef REPORT_LABELS_H
#define REPORT_LABELS_H

#include "base/row.h"
#include "report/document/document.h"

/* Which fields tell the series of a report apart; the others need not be repeated on each line. */
struct label_fields {
    bool source;
    bool runtime;
    bool metric;
    bool host;
    const struct row *first;
    const char *first_metric;
};

/* Start with a zeroed struct, and show it a row of each series. */
void label_fields_add(struct label_fields *fields, const struct row *row);

/* The name, then whatever else tells it apart: "parse (node, median_ns)". */
struct node *add_series_cell(struct node *table_row, const struct row *row,
                             const struct label_fields *fields);
/* The same as one text, with each of its two parts cut to `columns`. */
const char *series_label(struct arena *arena, const struct row *row,
                         const struct label_fields *fields, size_t columns);

/* "×1.52", and "1.41 to 1.64"; "-" where there is none. */
const char *ratio_text(struct arena *arena, double ratio);
/* For a change that is reported, neither end is rounded to 1. */
const char *interval_text(struct arena *arena, double low, double high, bool is_change);

/* A line of the table's forest plot, for a column that has DETAIL_PAGE and no heading. */
void add_change_plot(struct node *table_row, struct chart_ratio ratio, enum tone tone,
                     enum better better);

const char *short_sha(struct arena *arena, const char *sha);
/* The commit in short, else the run's id; and the day of the run. */
const char *commit_label(struct arena *arena, const struct provenance *run);
const char *day_text(struct arena *arena, const struct provenance *run);

/* The page of the run's commit, else of the run; NULL if neither is known. */
const char *commit_link(const struct document *document, const struct provenance *run);
/* Makes a span or a cell the run's commit in short, with that link. */
void link_commit(struct node *node, const struct provenance *run);
/* What precedes a SHA in links, by a run's address on GitHub or GitLab; else NULL. */
const char *commit_url_of(struct arena *arena, const struct provenance *run);

#endif
