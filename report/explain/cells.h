/* The table of targets, which the text, Markdown and HTML reports lay out each in its own way. */
#ifndef REPORT_EXPLAIN_CELLS_H
#define REPORT_EXPLAIN_CELLS_H

#include "explain/explanation.h"

/* The columns before COLUMN_FUNCTION hold numbers. */
enum {
    COLUMN_SHARE,
    COLUMN_COST,
    COLUMN_DETAIL,
    COLUMN_FUNCTION,
    COLUMN_PLACE,
    COLUMN_THEME,
    COLUMNS
};

/* How many insights of one kind a report for people lists; the JSON has them all. */
enum { INSIGHTS_LISTED = 8 };

struct cells {
    const char *texts[COLUMNS];
};

struct cells heading_cells(const struct ranking *ranking);
struct cells target_cells(struct arena *arena, const struct ranking *ranking,
                          const struct target *target);

/* The remark that ends every report in which a profile names a line. */
extern const char lead_caveat[];

#endif
