/* An acceptance in a comment: /benchgate accept PATTERN RATIO [runtime=P] [host=P] reason */
#ifndef BASE_ACCEPT_LINE_H
#define BASE_ACCEPT_LINE_H

#include "base/acceptance.h"
#include "base/error.h"

/* Reads back as the same pattern, except that a character that cannot be pasted becomes "?". */
const char *accept_line_write(struct arena *arena, const struct acceptance *acceptance);

/* The lines that give the command: not those in a quotation, a code block or an HTML comment. */
struct strings accept_lines_find(struct arena *arena, const char *markdown);

/* Fills in `scenario`, `max_ratio` and `reason` from one of those lines. */
bool accept_line_read(struct arena *arena, const char *line, struct acceptance *out,
                      struct error *err);

#endif
