#include "ingester/markdown_table.h"

#include <string.h>

char *markdown_next_line(struct arena *arena, struct lines *lines)
{
    char *line = lines_next(arena, lines);
    char *out = line;

    if (!line)
        return NULL;
    for (const char *at = line; *at; at++) {
        bool is_no_break = at[0] == '\xC2' && at[1] == '\xA0';

        *out++ = (char)(is_no_break ? ' ' : *at);
        at += is_no_break;
    }
    while (out > line && (out[-1] == ' ' || out[-1] == '\t'))
        out--;
    *out = '\0';
    return line;
}

bool markdown_is_rule(const char *text)
{
    size_t length = strspn(text, "|-: ");

    return (text[length] == '\n' || !text[length]) && memchr(text, '-', length) &&
           memchr(text, '|', length);
}

static void decode_entities(char *text)
{
    static const char *const entities[][2] = { { "&#39;", "'" }, { "&quot;", "\"" },
                                               { "&lt;", "<" },  { "&gt;", ">" },
                                               { "&amp;", "&" }, { "&#124;", "|" },
                                               { "\\|", "|" } };
    char *out = text;

    for (const char *at = text; *at; out++) {
        size_t i = *at == '&' || *at == '\\' ? 0 : COUNT_OF(entities);

        while (i < COUNT_OF(entities) && !text_starts_with(at, entities[i][0]))
            i++;

        bool is_entity = i < COUNT_OF(entities);

        *out = *(is_entity ? entities[i][1] : at);
        at += is_entity ? strlen(entities[i][0]) : 1;
    }
    *out = '\0';
}

static const char *plain_cell(struct arena *arena, const char *start, size_t length)
{
    char *cell = text_trim(arena, arena_strndup(arena, start, length));

    length = strlen(cell);
    if (length >= 4 && text_starts_with(cell, "**") && text_ends_with(cell, "**")) {
        cell[length - 2] = '\0';
        cell += 2;
    }
    decode_entities(cell);
    return cell;
}

static struct strings split_at(struct arena *arena, const char *line, const char *border)
{
    struct strings cells = { 0 };
    size_t indent = strspn(line, " ");

    /* Further in, a bar closes an empty first cell of a table that has no opening bars. */
    if (line[indent] == '|' && indent <= 4)
        line += indent + 1;
    for (const char *bar; (bar = strstr(line, border)); line = bar + strlen(border))
        strings_add(arena, &cells, plain_cell(arena, line, (size_t)(bar - line)));
    return cells;
}

struct strings markdown_cells(struct arena *arena, const char *line)
{
    return split_at(arena, line, "|");
}

struct strings markdown_row(struct arena *arena, const char *line, size_t columns)
{
    struct strings cells = markdown_cells(arena, line);
    struct strings padded = cells.count > columns ? split_at(arena, line, " |") : cells;

    return padded.count == columns ? padded : cells;
}
