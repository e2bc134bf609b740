/* The headings that a script prints above each suite's results, as part of their names. */
#ifndef INGESTER_HEADINGS_H
#define INGESTER_HEADINGS_H

#include "base/text.h"

enum { HEADING_LEVELS = 6 };

/* Start with the arena, and the rest zeroed. */
struct headings {
    struct arena *arena;
    const char *marked[HEADING_LEVELS]; /* "# Title", "## Title"... */
    const char *plain;                  /* the last other line with words, below those */
    size_t plain_indent;
    bool is_adjacent; /* no blank line has come between it and its first result */
    bool has_results;
};

/* Takes a line that is not a result. */
void headings_offer(struct headings *headings, const char *line);

/*
 * "HEADING/NAME" for the result on `line`. A plain line may be any remark, so it counts only where
 * the results are indented right below it, or if `takes_any`.
 */
const char *headings_name(struct headings *headings, const char *line, const char *name,
                          bool takes_any);

/*
 * The title of a table that would start after `line`, given that of one before it: the nearest line
 * with words. NULL where that is indented or a row, and so the end of something else.
 */
const char *headings_title(struct arena *arena, const char *before, const char *line);

#endif
