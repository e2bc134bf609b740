/* What console.table(bench.table()) prints. */
#include <string.h>

#include "base/decode.h"
#include "base/words.h"
#include "ingester/format.h"
#include "ingester/formats/tinybench.h"
#include "ingester/headings.h"
#include "ingester/measure.h"
#include "ingester/scan.h"

#define BAR "│"

static bool is_heading(struct scan *scan)
{
    return strstr(scan->line, BAR) &&
           (strstr(scan->line, " Task name ") || strstr(scan->line, " Task Name ")) &&
           (strstr(scan->line, "(ns)") || strstr(scan->line, " Error "));
}

static bool recognises(const struct input *in)
{
    return scan_any_line(in->text, BAR, is_heading);
}

/* Node and Deno quote and escape strings; Bun does not. */
static const char *unquoted(struct arena *arena, const char *cell)
{
    size_t length = strlen(cell);
    struct buf text = { 0 };

    if (length < 2 || !strchr("'\"`", *cell) || cell[length - 1] != *cell)
        return cell;
    for (size_t i = 1; i < length - 1; i++) {
        i += cell[i] == '\\' && (cell[i + 1] == '\\' || cell[i + 1] == *cell);
        buf_add_char(&text, cell[i]);
    }
    return buf_finish(&text, arena);
}

static struct strings cells_of(struct arena *arena, const char *line)
{
    struct strings cells = { 0 };

    for (const char *end; (end = strstr(line, BAR)); line = end + strlen(BAR))
        strings_add(
            arena, &cells,
            unquoted(arena, text_trim(arena, arena_strndup(arena, line, (size_t)(end - line)))));
    return cells;
}

/* 0, which is left of the table's border, where there is no such column. */
static size_t column_of(const struct strings *headings, const char *spellings)
{
    for (size_t i = 1; i < headings->count; i++)
        if (words_contain(spellings, headings->items[i]))
            return i;
    return 0;
}

/* NULL where the table has no such column, or the cell is empty. */
static const char *cell_under(const struct strings *headings, const struct strings *cells,
                              const char *spellings)
{
    size_t column = column_of(headings, spellings);

    return column && *cells->items[column] ? cells->items[column] : NULL;
}

static bool read_row(struct reader *reader, const struct strings *headings,
                     const struct strings *cells, struct error *err)
{
    static const struct {
        const char *headings;
        const char *metric;
        const char *unit;
    } columns[] = {
        { "Latency med (ns)|Latency median (ns)", METRIC_MEDIAN_NS, "ns" },
        { "Latency avg (ns)|Latency average (ns)|Average Time (ns)", METRIC_MEAN_NS, "ns" },
        { "Throughput avg (ops/s)|Throughput average (ops/s)|ops/sec", METRIC_RATE, "ops/s" },
    };
    const char *name = cell_under(headings, cells, "Task name|Task Name");
    const char *problem = cell_under(headings, cells, "Error|Remarks");
    struct scan count =
        scan_start(reader->scratch, text_or(cell_under(headings, cells, "Samples"), ""));
    struct summary summary = summary_of((struct samples){ 0 });

    if (!name)
        return error_set(err, ERROR_INPUT, "column 2: the row names no task");
    reader_begin(reader, name);
    if (problem || !scan_next_line(&count) || !scan_count(&count, &summary.n)) {
        reader_failure(reader, text_or(problem, "the task gave no result"));
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        const char *cell = cell_under(headings, cells, columns[i].headings);
        struct scan scan = scan_start(reader->scratch, text_or(cell, ""));
        bool is_rate = text_equal(columns[i].metric, METRIC_RATE);
        double value = 0;

        if (!scan_next_line(&scan))
            continue;
        /* Version 2 groups a rate's digits as the locale does, and the mean says as much. */
        if (is_rate && cell[strspn(cell, "0123456789,")] && !strstr(cell, "±"))
            continue;
        if (!scan_number(&scan, &value) || !(scan_end(&scan) || scan_text(&scan, "±")))
            return error_set(err, ERROR_INPUT, "column %zu: \"%s\" is not a number",
                             column_of(headings, columns[i].headings), cell);
        reader->rounded_to = scan.last_digit;
        reader_sampled(reader, columns[i].metric, value, columns[i].unit,
                       is_rate ? BETTER_HIGHER : BETTER_LOWER, &summary);
    }
    return true;
}

static bool parse(struct reader *reader, const struct input *in, struct error *err)
{
    struct scan scan = scan_start(reader->scratch, in->text);
    struct strings headings = { 0 };
    const char *title = NULL;

    while (scan_next_plain_line(&scan)) {
        struct strings cells = cells_of(reader->scratch, scan.line);

        if (is_heading(&scan)) {
            headings = cells;
            reader_titled_report(reader, title);
        } else if (scan_text(&scan, "└")) {
            headings.count = 0;
            title = NULL;
        } else if (!headings.count) {
            if (!scan_text(&scan, "┌"))
                title = headings_title(reader->scratch, title, scan.line);
        } else if (scan_text(&scan, "├") || scan_end(&scan)) {
            continue;
        } else if (cells.count != headings.count) {
            return scan_expected(&scan, "a row with a cell under each heading", err);
        } else if (!read_row(reader, &headings, &cells, err)) {
            return error_at_line(err, scan.number);
        }
    }
    return !headings.count || scan_expected(&scan, "the end of the table", err);
}

const struct format tinybench_table_format = {
    .name = "tinybench-table",
    .source = TINYBENCH_SOURCE,
    .title = "tinybench's table",
    .command = "console.table(bench.table())",
    .recognises_text = recognises,
    .parse_text = parse,
};
