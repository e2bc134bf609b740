#include "cli/console.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/timestamp.h"
#include "base/utf8.h"

#define ERASE_LINE "\r\033[K"

enum { DEFAULT_COLUMNS = 100, SECONDS_BETWEEN_UPDATES = 10 };

static bool is_capable_terminal(int descriptor)
{
    return isatty(descriptor) && !text_equal(env_text("TERM"), "dumb");
}

static size_t columns_of(int descriptor)
{
    struct winsize size;

    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : DEFAULT_COLUMNS;
}

static void print_line(const char *label, const char *text)
{
    struct arena scratch = { 0 };
    struct buf line = { 0 };

    buf_printf(&line, "%s%s: ", is_capable_terminal(STDERR_FILENO) ? ERASE_LINE : "", label);
    /* A URL may have been typed where a file or a name belongs. */
    escape_terminal(&line, text_without_passwords(&scratch, text));
    fprintf(stderr, "%s\n", line.data);
    buf_release(&line);
    arena_release(&scratch);
}

PRINTF_LIKE(2, 0) static void print_formatted(const char *label, const char *format, va_list args)
{
    struct buf text = { 0 };

    buf_vprintf(&text, format, args);
    print_line(label, buf_text(&text));
    buf_release(&text);
}

void console_note(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    print_formatted("note", format, args);
    va_end(args);
}

void console_warning(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    print_formatted("warning", format, args);
    va_end(args);
}

void console_notes(const struct strings *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        print_line("note", notes->items[i]);
}

void console_warnings(const struct strings *warnings)
{
    for (size_t i = 0; i < warnings->count; i++)
        print_line("warning", warnings->items[i]);
}

void console_output(const struct strings *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        print_line("output", lines->items[i]);
}

void console_error(const struct error *err)
{
    print_line("error", text_or(err->message, "unknown fault"));
    if (err->hint)
        print_line("hint", err->hint);
}

void console_progress(const char *format, ...)
{
    struct arena scratch = { 0 };
    va_list args;

    if (!is_capable_terminal(STDERR_FILENO))
        return;
    va_start(args, format);
    const char *text = terminal_text(&scratch, arena_vprintf(&scratch, format, args));

    va_end(args);
    fprintf(stderr, ERASE_LINE "%s", utf8_shorten(&scratch, text, columns_of(STDERR_FILENO) - 1));
    arena_release(&scratch);
}

PRINTF_LIKE(2, 0) static void show_work(bool is_step, const char *format, va_list args)
{
    static double last_logged;
    struct buf text = { 0 };

    buf_vprintf(&text, format, args);
    if (is_capable_terminal(STDERR_FILENO)) {
        console_progress("%s", buf_text(&text));
    } else if (last_logged == 0 && !is_step) {
        last_logged = monotonic_seconds();
    } else if (is_step || monotonic_seconds() - last_logged >= SECONDS_BETWEEN_UPDATES) {
        last_logged = monotonic_seconds();
        print_line("progress", buf_text(&text));
    }
    buf_release(&text);
}

void console_step(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    show_work(true, format, args);
    va_end(args);
}

void console_update(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    show_work(false, format, args);
    va_end(args);
}

void console_progress_done(void)
{
    if (is_capable_terminal(STDERR_FILENO))
        fputs(ERASE_LINE, stderr);
}

bool console_has_colour(void)
{
    return is_capable_terminal(STDOUT_FILENO) && !env_text("NO_COLOR");
}

size_t console_columns(void)
{
    return columns_of(STDOUT_FILENO);
}
