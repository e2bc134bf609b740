#include "base/accept_line.h"

#include <string.h>

#include "base/escape.h"
#include "base/number.h"
#include "base/utf8.h"

#define COMMAND "/benchgate"
#define BLANKS " \t"
#define LARGEST_RATIO 1e6

/* Markdown takes this much indentation for code, and this many marks for a fence. */
enum { CODE_INDENT = 4, FENCE_LENGTH = 3 };

/* Phones and editors turn straight quotes into curly ones. */
static const char *const quotes[][2] = {
    { "\"", "\"" }, { "'", "'" }, { "`", "`" }, { "“", "”" }, { "‘", "’" },
};

static const char *closing_quote(const char *text, const char **inside)
{
    for (size_t i = 0; i < COUNT_OF(quotes); i++)
        if ((*inside = text_after(text, quotes[i][0])))
            return quotes[i][1];
    return NULL;
}

static void add_pasteable(struct arena *arena, struct buf *out, const char *pattern)
{
    while (*pattern) {
        unsigned code_point;
        size_t length = utf8_sequence(pattern, strnlen(pattern, 4), &code_point);
        const char *character = arena_strndup(arena, pattern, length ? length : 1);
        struct buf shown = { 0 };

        escape_terminal(&shown, character);
        buf_add(out, *character == '"' ? "\\" : "");
        buf_add(out, text_equal(buf_finish(&shown, arena), character) ? character : "?");
        pattern += strlen(character);
    }
}

/* It must stay one word, and "?" matches a space too. */
static void add_limit(struct arena *arena, struct buf *line, const char *key, const char *pattern)
{
    if (!pattern)
        return;

    struct strings words = text_split(arena, pattern, ' ');

    buf_printf(line, " %s", key);
    add_pasteable(arena, line, strings_join(arena, &words, "?"));
}

const char *accept_line_write(struct arena *arena, const struct acceptance *acceptance)
{
    const char *pattern = acceptance->scenario;
    const char *inside;
    const char *quote = strchr(pattern, ' ') || closing_quote(pattern, &inside) ? "\"" : "";
    struct buf line = { 0 };

    buf_printf(&line, COMMAND " accept %s", quote);
    add_pasteable(arena, &line, pattern);
    buf_printf(&line, "%s ", quote);
    number_add(&line, acceptance->max_ratio);
    add_limit(arena, &line, "runtime=", acceptance->runtime);
    add_limit(arena, &line, "host=", acceptance->host);
    buf_printf(&line, " %s", acceptance->reason);
    return buf_finish(&line, arena);
}

static const char *next_word(const char *text)
{
    text += strcspn(text, BLANKS);
    return text + strspn(text, BLANKS);
}

static bool starts_with_word(const char *text, const char *word)
{
    return text_starts_with(text, word) && strcspn(text, BLANKS) == strlen(word);
}

/* What ends the block that a line opens, if its text is only shown or is hidden; else NULL. */
static const char *block_end(struct arena *arena, const char *line)
{
    static const char *const tags[][2] = { { "<!--", "-->" },
                                           { "<pre>", "</pre>" },
                                           { "<code>", "</code>" },
                                           { "<blockquote", "</blockquote>" } };
    size_t marks = *line == '`' ? strspn(line, "`") : strspn(line, "~");

    if (marks >= FENCE_LENGTH && !(*line == '`' && strchr(line + marks, '`')))
        return arena_strndup(arena, line, marks);
    /* GitLab's quotation of several lines. */
    if (text_equal(line, ">>>"))
        return line;
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        const char *opened = strstr(line, tags[i][0]);

        if (opened && !strstr(opened, tags[i][1]))
            return tags[i][1];
    }
    return NULL;
}

static bool ends_block(const char *line, const char *end)
{
    if (!strchr("`~>", *end))
        return strstr(line, end) != NULL;
    return text_starts_with(line, end) && !line[strspn(line, (char[]){ *end, '\0' })];
}

struct strings accept_lines_find(struct arena *arena, const char *markdown)
{
    struct strings lines = text_split(arena, markdown, '\n');
    struct strings found = { 0 };
    const char *end = NULL;

    for (size_t i = 0; i < lines.count; i++) {
        const char *line = text_trim(arena, lines.items[i]);
        size_t indent = strspn(lines.items[i], " ");

        if (end)
            end = ends_block(line, end) ? NULL : end;
        else if (indent >= CODE_INDENT || lines.items[i][indent] == '\t')
            continue;
        else if (starts_with_word(line, COMMAND) && starts_with_word(next_word(line), "accept"))
            strings_add(arena, &found, line);
        else
            end = block_end(arena, line);
    }
    return found;
}

/* The text's first word as "1.3", "1.3x" or, as reports print it, "×1.3". */
static bool read_ratio(struct arena *arena, const char *text, double *ratio)
{
    const char *digits = text_or(text_after(text, "×"), text_or(text_after(text, "x"), text));
    char *word = arena_strndup(arena, digits, strcspn(digits, BLANKS));

    if (text_ends_with(word, "x"))
        word[strlen(word) - 1] = '\0';
    return number_parse(word, ratio);
}

/* Without quotes, a pattern runs up to the first number. Gives where the ratio should be. */
static const char *read_pattern(struct arena *arena, const char *text, const char **pattern)
{
    const char *inside;
    const char *quote = closing_quote(text, &inside);
    const char *at = quote ? inside : next_word(text);
    double ratio;

    if (!quote) {
        while (*at && !read_ratio(arena, at, &ratio))
            at = next_word(at);
        *pattern = text_trim(arena, arena_strndup(arena, text, (size_t)(at - text)));
        return at;
    }
    while (*at && !starts_with_word(at, quote))
        at += at[0] == '\\' && at[1] ? 2 : 1;
    *pattern = arena_strndup(arena, inside, (size_t)(at - inside));
    return next_word(at);
}

/* Reads any "runtime=PATTERN" and "host=PATTERN" at the start, and gives what follows. */
static const char *read_limits(struct arena *arena, const char *text, struct acceptance *out)
{
    for (;; text = next_word(text)) {
        const char *word = arena_strndup(arena, text, strcspn(text, BLANKS));

        if (text_starts_with(word, "runtime="))
            out->runtime = text_after(word, "runtime=");
        else if (text_starts_with(word, "host="))
            out->host = text_after(word, "host=");
        else
            return text;
    }
}

bool accept_line_read(struct arena *arena, const char *line, struct acceptance *out,
                      struct error *err)
{
    const char *arguments = next_word(next_word(line));
    const char *ratio = read_pattern(arena, arguments, &out->scenario);
    const char *inside;
    double another;

    out->reason = read_limits(arena, next_word(ratio), out);
    if (!*out->scenario || !read_ratio(arena, ratio, &out->max_ratio))
        return error_set(err, ERROR_INPUT, "it needs a pattern and then a ratio, such as 1.3");
    if (!closing_quote(arguments, &inside) && read_ratio(arena, out->reason, &another))
        return error_set(err, ERROR_INPUT,
                         "either of two numbers may be its ratio; put the pattern in quotes");
    if (out->max_ratio < 1 || out->max_ratio > LARGEST_RATIO)
        return error_set(err, ERROR_INPUT,
                         "its ratio says how many times worse, and must be from 1 to a million");
    return *out->reason || error_set(err, ERROR_INPUT, "it needs a reason after the ratio");
}
