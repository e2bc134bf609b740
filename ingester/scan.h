/* Reading a line of console output from left to right. */
#ifndef INGESTER_SCAN_H
#define INGESTER_SCAN_H

#include <stdint.h>

#include "ingester/input.h"

struct scan {
    struct arena *arena;
    const char *line;
    const char *at;
    size_t number;     /* of the line, from 1 */
    bool is_cut;       /* the text ends here with no newline */
    double last_digit; /* what it stood for in the number last taken: 0.01 for "1.50" */
    struct lines lines;
};

/* Starts before the first line. */
struct scan scan_start(struct arena *arena, const char *text);
bool scan_next_line(struct scan *scan);
/* The same, with no blanks at the line's end, and plain ones for a web page's no-break spaces. */
bool scan_next_plain_line(struct scan *scan);

/* Whether any such line of the text passes the test. `mark` is a part of each that could. */
bool scan_any_line(const char *text, const char *mark, bool (*test)(struct scan *scan));

/* Each skips blanks, then takes the thing and gives true, or takes no more and gives false. */
bool scan_text(struct scan *scan, const char *text);
bool scan_word(struct scan *scan, const char **word);
/* A finite decimal number; commas may group its thousands. */
bool scan_number(struct scan *scan, double *value);
/* A whole word of digits. */
bool scan_count(struct scan *scan, int64_t *count);
bool scan_end(struct scan *scan);

/* Moves to the last place in the rest of the line where `text` begins. */
bool scan_find_last(struct scan *scan, const char *text);
/* From `start` to the current place, without blanks at either end. */
const char *scan_since(const struct scan *scan, const char *start);

/* Says what should have come at the current line and column. Returns false. */
bool scan_expected(struct scan *scan, const char *what, struct error *err);

#endif
