#include "ingester/terminal.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/buf.h"

/* Lines do not wrap, but no code takes the cursor further than this into empty space. */
enum { WIDTH = 256 };

/* Colours and cursor moves; titles, links and Buildkite's times; choices of character set. */
static const char *skip_code(const char *escape)
{
    const char *at = escape + 2;

    if (escape[1] == '[') {
        at += strspn(at, "0123456789;:?");
        return *at >= '@' && *at <= '~' ? at + 1 : escape;
    }
    if (escape[1] == ']' || escape[1] == '_') {
        at += strcspn(at, "\a\x1B\n");
        return *at == '\a' ? at + 1 : text_starts_with(at, "\x1B\\") ? at + 2 : escape;
    }
    return escape[1] == '(' && *at == 'B' ? at + 1 : escape;
}

/* Whether the code from `escape` up to `end` moves the cursor or erases. */
static bool is_move(const char *escape, const char *end)
{
    return end > escape && escape[1] == '[' && strchr("ABCDEFGJK", end[-1]);
}

static void remove_codes(struct bytes *bytes, bool keeps_moves)
{
    char *out = memchr(bytes->data, '\x1B', bytes->size);

    if (!out)
        return;
    for (const char *at = out; *at;) {
        const char *end = *at == '\x1B' ? skip_code(at) : at;

        if (end == at || (keeps_moves && is_move(at, end)))
            *out++ = *at++;
        else
            at = end;
    }
    *out = '\0';
    bytes->size = (size_t)(out - bytes->data);
}

void terminal_remove_styles(struct bytes *bytes)
{
    remove_codes(bytes, true);
}

void terminal_remove_codes(struct bytes *bytes)
{
    remove_codes(bytes, false);
}

bool terminal_redraws(const char *text)
{
    for (const char *at = text; *(at += strcspn(at, "\r\b\x1B")); at++) {
        if (*at == '\b' || (*at == '\x1B' && is_move(at, skip_code(at))))
            return true;
        if (*at != '\r')
            continue;
        at += strspn(at, "\r") - 1;
        if (at[1] && at[1] != '\n')
            return true;
    }
    return false;
}

/* A cell is one character's bytes of UTF-8, the first in the lowest bits. */
struct screen_line {
    uint32_t *cells;
    size_t length;
    size_t capacity;
};

struct screen {
    struct arena arena;
    struct screen_line *lines;
    size_t count;
    size_t row;
    size_t column;
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static void put_cell(struct screen *screen, uint32_t cell)
{
    struct screen_line *line = &screen->lines[screen->row];

    if (screen->column > line->length + WIDTH)
        screen->column = line->length + WIDTH;
    while (line->capacity <= screen->column)
        *ARENA_PUSH(&screen->arena, line->cells, line->capacity) = ' ';
    while (line->length <= screen->column)
        line->cells[line->length++] = ' ';
    line->cells[screen->column++] = cell;
}

static const char *put_character(struct screen *screen, const char *at)
{
    uint32_t cell = (unsigned char)*at++;

    for (unsigned shift = 8; shift < 32 && (*at & 0xC0) == 0x80; shift += 8)
        cell |= (uint32_t)(unsigned char)*at++ << shift;
    put_cell(screen, cell);
    return at;
}

/* Mode 0 erases from the cursor on, 1 up to it, and 2 the whole line. */
static void erase_in_line(struct screen *screen, size_t mode)
{
    struct screen_line *line = &screen->lines[screen->row];

    if (mode == 0)
        line->length = least(line->length, screen->column);
    else if (mode == 2 || screen->column >= line->length)
        line->length = 0;
    else
        for (size_t i = 0; i <= least(screen->column, WIDTH); i++)
            line->cells[i] = ' ';
}

/* Clearing the whole screen is not obeyed, since its results have been seen and still count. */
static void obey(struct screen *screen, char command, size_t argument)
{
    size_t steps = argument ? least(argument, WIDTH) : 1;

    if (command == 'A' || command == 'F')
        screen->row -= least(steps, screen->row);
    else if (command == 'B' || command == 'E')
        screen->row = least(screen->row + steps, screen->count - 1);
    else if (command == 'C')
        screen->column += steps;
    else if (command == 'D')
        screen->column -= least(argument ? argument : 1, screen->column);
    else if (command == 'G')
        screen->column = steps - 1;
    else if (command == 'K' || argument == 0)
        erase_in_line(screen, argument);
    if (command == 'E' || command == 'F')
        screen->column = 0;
    if (command == 'J' && argument == 0)
        screen->count = screen->row + 1;
}

static void start_line(struct screen *screen)
{
    screen->column = 0;
    if (++screen->row >= screen->count)
        *ARENA_PUSH(&screen->arena, screen->lines, screen->count) = (struct screen_line){ 0 };
}

static const char *take_next(struct screen *screen, const char *at)
{
    const char *end = *at == '\x1B' ? skip_code(at) : at;

    if (is_move(at, end))
        obey(screen, end[-1], strtoul(at + 2, NULL, 10));
    if (end > at)
        return end;
    if (*at == '\n')
        start_line(screen);
    else if (*at == '\r')
        screen->column = 0;
    else if (*at == '\b')
        obey(screen, 'D', 1);
    else
        return put_character(screen, at);
    return at + 1;
}

const char *terminal_screen(struct arena *arena, const char *text)
{
    struct screen screen = { 0 };
    struct buf shown = { 0 };

    *ARENA_PUSH(&screen.arena, screen.lines, screen.count) = (struct screen_line){ 0 };
    while (*text)
        text = take_next(&screen, text);
    for (size_t row = 0; row < screen.count; row++) {
        buf_add(&shown, row ? "\n" : "");
        for (size_t i = 0; i < screen.lines[row].length; i++)
            for (uint32_t cell = screen.lines[row].cells[i]; cell; cell >>= 8)
                buf_add_char(&shown, (char)(cell & 0xFF));
    }
    arena_release(&screen.arena);
    return buf_finish(&shown, arena);
}
