/* Aligned columns for a terminal. Start with the arena and the column count, the rest zeroed. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include "base/buf.h"
#include "base/text.h"

enum colour { COLOUR_NONE, COLOUR_BOLD, COLOUR_DIM, COLOUR_RED, COLOUR_YELLOW, COLOUR_GREEN };

struct table {
    struct arena *arena;
    size_t columns;
    const char *alignment; /* an "r" for each column set right, "l" for left; NULL for all left */
    bool coloured;
    const char *indent;
    struct table_cell *cells;
    size_t count;
};

/* Cells fill rows from the left. The text is copied and made safe; NULL is an empty cell. */
void table_add(struct table *table, const char *text);
void table_add_coloured(struct table *table, const char *text, enum colour colour);
/* A line of its own under the row just completed, which takes no part in the columns' widths. */
void table_add_remark(struct table *table, const char *text);
void table_render(const struct table *table, struct buf *out);

/* Safe text, in the colour if `coloured`. */
void colour_add(struct buf *out, bool coloured, enum colour colour, const char *text);

#endif
