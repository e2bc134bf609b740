#include "ingester/scan.h"

#include <string.h>

#include "base/number.h"
#include "ingester/markdown_table.h"
#include "ingester/spelling.h"

#define BLANKS " \t"
#define DIGITS "0123456789"

struct scan scan_start(struct arena *arena, const char *text)
{
    return (struct scan){ .arena = arena, .line = "", .at = "", .lines = { .rest = text } };
}

static bool take_line(struct scan *scan, const char *line)
{
    if (!line) {
        scan->at += strlen(scan->at);
        return false;
    }
    scan->line = scan->at = line;
    scan->number = scan->lines.number;
    scan->is_cut = scan->lines.rest[-1] != '\n';
    return true;
}

bool scan_next_line(struct scan *scan)
{
    return take_line(scan, lines_next(scan->arena, &scan->lines));
}

bool scan_next_plain_line(struct scan *scan)
{
    return take_line(scan, markdown_next_line(scan->arena, &scan->lines));
}

static const char *skip_blanks(struct scan *scan)
{
    return scan->at += strspn(scan->at, BLANKS);
}

bool scan_text(struct scan *scan, const char *text)
{
    const char *rest = text_after(skip_blanks(scan), text);

    if (rest)
        scan->at = rest;
    return rest != NULL;
}

bool scan_word(struct scan *scan, const char **word)
{
    size_t length = strcspn(skip_blanks(scan), BLANKS);

    *word = arena_strndup(scan->arena, scan->at, length);
    scan->at += length;
    return length > 0;
}

bool scan_number(struct scan *scan, double *value)
{
    const char *at = skip_blanks(scan);
    struct buf plain = { 0 };

    for (; *at && strchr(DIGITS "+-.,eE", *at); at++) {
        bool groups = *at == ',' && at > scan->at && strspn(at + 1, DIGITS) == 3;

        if (!groups)
            buf_add_char(&plain, *at);
    }

    bool is_number = number_parse(buf_text(&plain), value);

    if (is_number) {
        scan->last_digit = spelling_last_digit(plain.data, *value);
        scan->at = at;
    }
    buf_release(&plain);
    return is_number;
}

bool scan_count(struct scan *scan, int64_t *count)
{
    size_t length = strspn(skip_blanks(scan), DIGITS);

    if (length != strcspn(scan->at, BLANKS) ||
        !integer_parse(arena_strndup(scan->arena, scan->at, length), count))
        return false;
    scan->at += length;
    return true;
}

bool scan_end(struct scan *scan)
{
    return *skip_blanks(scan) == '\0';
}

bool scan_find_last(struct scan *scan, const char *text)
{
    size_t length = strlen(text);

    for (size_t i = strlen(scan->at); i-- > 0;) {
        if (strncmp(scan->at + i, text, length) == 0) {
            scan->at += i;
            return true;
        }
    }
    return false;
}

const char *scan_since(const struct scan *scan, const char *start)
{
    return text_trim(scan->arena, arena_strndup(scan->arena, start, (size_t)(scan->at - start)));
}

bool scan_expected(struct scan *scan, const char *what, struct error *err)
{
    size_t column = 1;

    skip_blanks(scan);
    for (const char *byte = scan->line; byte < scan->at; byte++)
        column += (*byte & 0xC0) != 0x80;
    return error_set(err, ERROR_INPUT, "line %zu, column %zu: expected %s%s", scan->number, column,
                     what, scan->is_cut ? ", but the file is cut short" : "");
}

bool scan_any_line(const char *text, const char *mark, bool (*test)(struct scan *scan))
{
    struct arena scratch = { 0 };
    struct scan scan = scan_start(&scratch, strstr(text, mark) ? text : "");
    bool is_found = false;

    while (!is_found && scan_next_plain_line(&scan))
        is_found = test(&scan);
    arena_release(&scratch);
    return is_found;
}
