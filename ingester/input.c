#include "ingester/input.h"

#include <string.h>

#include "base/decode.h"
#include "ingester/log_prefix.h"
#include "ingester/terminal.h"

/* Old Mac programs end every line with "\r" alone, and draw nothing twice. */
static bool ends_lines_with_returns(const char *text)
{
    const char *newline = strchr(text, '\n');

    if (strchr(text, '\x1B') || (newline && (newline == text || newline[-1] == '\r')))
        return false;
    return text_ends_with(text, "\r") || (!newline && *text != '\r');
}

bool input_decode(struct arena *arena, struct bytes bytes, struct input *in, struct error *err)
{
    if (!decode_gzip(arena, &bytes, err) || !decode_characters(arena, &bytes, in->encoding, err))
        return false;
    terminal_remove_styles(&bytes);
    if (ends_lines_with_returns(bytes.data))
        decode_line_ends(&bytes);
    log_prefixes_remove(&bytes, in->has_header);
    in->screen = in->written = NULL;
    if (terminal_redraws(bytes.data))
        in->screen = terminal_screen(arena, bytes.data);
    terminal_remove_codes(&bytes);
    if (in->screen)
        in->written = arena_strndup(arena, bytes.data, bytes.size);
    decode_line_ends(&bytes);
    in->text = bytes.data;
    in->size = bytes.size;
    return true;
}

char *lines_next(struct arena *arena, struct lines *lines)
{
    const char *line = lines->rest;
    size_t length = strcspn(line, "\n");

    if (!*line)
        return NULL;
    lines->rest += length + (line[length] == '\n');
    lines->number++;
    return arena_strndup(arena, line, length);
}
