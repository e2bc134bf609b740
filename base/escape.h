/*
 * Users' text stays text: one function for each place that it is written to.
 * Markdown and HTML are escaped by their writers, in report/document/.
 */
#ifndef BASE_ESCAPE_H
#define BASE_ESCAPE_H

#include "base/buf.h"

/* One line for a terminal or CI log: no control characters, and no runner command. */
void escape_terminal(struct buf *out, const char *text);
const char *terminal_text(struct arena *arena, const char *text);

/* With "***" for the password of any URL or connection string in it. */
const char *text_without_passwords(struct arena *arena, const char *text);

/* Copies one character, spelling it out if it cannot be shown, and gives what follows it. */
const char *escape_character(struct buf *out, const char *text);

/* One path segment or query value of a URL. */
void escape_url(struct buf *out, const char *text);

/*
 * One CSV text field, quoted where needed. Text that a spreadsheet would run as a formula gets a
 * leading apostrophe, which csv_unguard takes off again. Write numbers with number_add instead.
 */
void escape_csv(struct buf *out, const char *text);
const char *csv_unguard(const char *field);

#endif
