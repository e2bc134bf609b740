/* The lines of a Markdown table. */
#ifndef INGESTER_MARKDOWN_TABLE_H
#define INGESTER_MARKDOWN_TABLE_H

#include "ingester/input.h"

/* The next line, with no blanks at its end, and plain ones for a web page's no-break spaces. */
char *markdown_next_line(struct arena *arena, struct lines *lines);

/* Whether the text starts with the line of dashes that follows a heading. */
bool markdown_is_rule(const char *text);

/*
 * The cells that a "|" closes, so that a row which is cut short has too few. They come trimmed,
 * without bold marks, and with HTML entities decoded. The first "|" may be left out.
 */
struct strings markdown_cells(struct arena *arena, const char *line);

/* The same, but where that gives too many, a "|" with no space before it may be part of a cell. */
struct strings markdown_row(struct arena *arena, const char *line, size_t columns);

#endif
