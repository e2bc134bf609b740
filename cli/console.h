/* Notes, warnings and progress, on stderr. Any text is safe to pass. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include "base/error.h"
#include "base/text.h"

void console_note(const char *format, ...) PRINTF_LIKE(1, 2);
void console_warning(const char *format, ...) PRINTF_LIKE(1, 2);
void console_notes(const struct strings *notes);
void console_warnings(const struct strings *warnings);
/* What another program printed. */
void console_output(const struct strings *lines);
void console_error(const struct error *err);

/* A line that each call rewrites, shown only on a terminal. Any other message erases it. */
void console_progress(const char *format, ...) PRINTF_LIKE(1, 2);
void console_progress_done(void);

/*
 * The same for work that takes minutes, so that a log shows it too: there, every step is a line,
 * and an update is one if some seconds have passed since the last.
 */
void console_step(const char *format, ...) PRINTF_LIKE(1, 2);
void console_update(const char *format, ...) PRINTF_LIKE(1, 2);

/* Whether stdout is a terminal that wants colour; NO_COLOR says no. */
bool console_has_colour(void);
/* The width of the terminal on stdout, or 100 when it is not one. */
size_t console_columns(void);

#endif
