/* What mitata prints with run({ format: 'markdown' }). */
#include <string.h>

#include "ingester/crash.h"
#include "ingester/format.h"
#include "ingester/formats/mitata_printed.h"

static const char *const headings[] = { "avg", "min", "p75", "p99", "max" };

/* The text of the first cell, which may hold a "|", given where that cell ends. */
static const char *first_cell(struct arena *arena, const char *line, const char *end)
{
    return text_trim(arena, arena_strndup(arena, line + 1, (size_t)(end - line - 1)));
}

/* The "|" before the last five cells, or NULL where the line has too few. */
static const char *figures_of(const char *line)
{
    size_t bars = 0;

    if (*line != '|' || !text_ends_with(line, "|"))
        return NULL;
    for (const char *at = line + strlen(line) - 1; at > line; at--)
        if (*at == '|' && bars++ == COUNT_OF(headings))
            return at;
    return NULL;
}

static bool is_heading(struct scan scan)
{
    scan.at = figures_of(scan.line);
    for (size_t i = 0; scan.at && i < COUNT_OF(headings); i++)
        if (!scan_text(&scan, "|") || !scan_text(&scan, headings[i]))
            return false;
    return scan.at != NULL;
}

static bool starts_table(struct scan *scan)
{
    return is_heading(*scan);
}

static bool recognises(const struct input *in)
{
    return (strstr(in->text, "s/iter") || strstr(in->text, "clk:")) &&
           scan_any_line(in->text, "p75", starts_table);
}

static bool read_row(struct reader *reader, struct scan *scan, const char *group, struct error *err)
{
    const char *error = strstr(scan->line, "| error:");
    const char *figures = figures_of(scan->line);

    if (error && error > scan->line && !(figures && strstr(figures, "/iter"))) {
        const char *message = error + strlen("| error:");

        scan->at = message + strlen(message) - text_ends_with(message, "|");
        mitata_begin(reader, group, first_cell(reader->scratch, scan->line, error));
        reader_failure(reader, scan_since(scan, message));
        return true;
    }
    if (!figures)
        return scan_expected(scan, "a row with a name and five times", err);
    mitata_begin(reader, group, first_cell(reader->scratch, scan->line, figures));
    scan->at = figures;
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        scan_text(scan, "|");
        scan_text(scan, "`");
        if (!mitata_add_figure(reader, scan, arena_printf(reader->scratch, "%s_ns", headings[i])))
            return scan_expected(scan, "a time", err);
        scan_text(scan, "/iter");
        scan_text(scan, "`");
    }
    return true;
}

static bool parse(struct reader *reader, const struct input *in, struct error *err)
{
    struct scan scan = scan_start(reader->scratch, in->text);
    const char *title = NULL;
    const char *group = NULL;
    const char *crash = NULL; /* a table is printed only once all its group has run */
    bool has_started = false;
    bool is_in_table = false;

    while (scan_next_plain_line(&scan)) {
        if (mitata_read_preamble(reader, scan.line, &title)) {
            has_started = true;
        } else if (is_heading(scan)) {
            group = text_after(first_cell(reader->scratch, scan.line, figures_of(scan.line)),
                               MITATA_BULLET);
            is_in_table = true;
            crash = NULL;
        } else if (has_started && mitata_is_crash(scan.line)) {
            crash = text_or(crash, scan.line);
            is_in_table = false;
        } else if (*scan.line != '|') {
            is_in_table = false;
        } else if (!is_in_table && strstr(scan.line, "/iter`")) {
            return scan_expected(&scan, "a heading above the result", err);
        } else if (is_in_table && scan.line[strspn(scan.line, "|-: ")] &&
                   !read_row(reader, &scan, group, err)) {
            return false;
        }
    }
    if (crash)
        crash_add(reader, MITATA_RUN, crash);
    return true;
}

const struct format mitata_markdown_format = {
    .name = "mitata-markdown",
    .source = "mitata",
    .title = "mitata Markdown",
    .command = "await run({ format: 'markdown' }); node bench.mjs > results.md",
    .recognises_text = recognises,
    .parse_text = parse,
};
