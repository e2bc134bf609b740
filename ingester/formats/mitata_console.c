/* What mitata prints by default, in 1.x and in 0.1.x. */
#include <string.h>

#include "ingester/crash.h"
#include "ingester/format.h"
#include "ingester/formats/mitata_printed.h"

struct table {
    bool is_open;
    bool is_old;             /* one line a result, with the range before the percentiles */
    const char *last_column; /* the metric of 0.1's third percentile */
    const char *rule;        /* under the heading; its first part gives the width of the names */
    size_t average_end;      /* the column */
    const char *group;
    const char *next_group; /* named by the line before, which only a rule confirms */
    const char *crash;      /* its first sign, since the last result */
    bool has_results;
    bool awaits_result;   /* a section has been announced */
    bool awaits_range;    /* the second line of a result */
    bool has_result_open; /* further lines may add to the current benchmark */
};

static bool is_heading(const char *line)
{
    return text_starts_with(line, "benchmark ") &&
           (strstr(line, " avg (min … max) p75 ") ||
            (strstr(line, " time (avg)") && !strstr(line, "iter/s")));
}

/* `deno bench` prints a table much like that of 0.1, but with a file's address in between. */
static bool starts_table(struct scan *scan)
{
    if (!text_starts_with(scan->line, "runtime: "))
        return is_heading(scan->line) && !strstr(scan->line, "time (avg)");

    struct scan ahead = *scan;

    return scan_next_plain_line(&ahead) && !*ahead.line && scan_next_plain_line(&ahead) &&
           is_heading(ahead.line);
}

static bool recognises(const struct input *in)
{
    return scan_any_line(in->text, "1%)", starts_table) ||
           scan_any_line(in->text, "(avg)", starts_table);
}

static bool add_range(struct reader *reader, struct scan *scan)
{
    struct measure least;

    if (!scan_text(scan, "(") || !mitata_scan_figure(scan, "min_ns", &least))
        return false;
    measure_write(reader, least);
    return scan_text(scan, "…") && mitata_add_figure(reader, scan, "max_ns") &&
           scan_text(scan, ")");
}

/* In UTF-16 units, as JavaScript pads. */
static size_t width_of(const char *start, const char *end)
{
    size_t width = 0;

    for (const char *at = start; at < end; at++)
        width += (size_t)((*at & 0xC0) != 0x80) + (size_t)((*at & 0xF8) == 0xF0);
    return width;
}

/* Nothing ends a table, and other programs print times per iteration too. */
static bool fits_table(const struct table *table, struct scan scan)
{
    struct measure unused;

    scan_text(&scan, "/iter");
    if (width_of(scan.line, scan.at) == table->average_end)
        return !strstr(scan.at, "(+/-");
    scan_text(&scan, "(");
    return mitata_scan_figure(&scan, "min_ns", &unused);
}

/* Where "NUMBER UNIT/iter" starts, or NULL. A name may hold anything, so look from the right. */
static const char *find_average(const struct table *table, struct scan scan)
{
    struct measure unused;

    if (!scan_find_last(&scan, "/iter") || !fits_table(table, scan))
        return NULL;

    const char *end = scan.at;

    while (scan.at > scan.line && scan.at[-1] != ' ')
        scan.at--;
    scan.at -= scan.at > scan.line;
    while (scan.at > scan.line && strchr("0123456789.,'", scan.at[-1]))
        scan.at--;

    const char *start = scan.at;

    return mitata_scan_figure(&scan, "avg_ns", &unused) && scan.at == end ? start : NULL;
}

static bool read_result(struct reader *reader, struct scan *scan, struct table *table,
                        const char *average, struct error *err)
{
    scan->at = average;
    mitata_begin(reader, table->group, scan_since(scan, scan->line));
    mitata_add_figure(reader, scan, "avg_ns");
    scan_text(scan, "/iter");
    if (table->is_old)
        add_range(reader, scan);
    if (!mitata_add_figure(reader, scan, "p75_ns") && !table->is_old)
        return scan_expected(scan, "the 75th percentile", err);
    /* A compact result has both percentiles on its only line. */
    table->awaits_range = !mitata_add_figure(reader, scan, "p99_ns") && !table->is_old;
    if (table->is_old)
        mitata_add_figure(reader, scan, table->last_column);
    table->has_result_open = true;
    return true;
}

/* "(LEAST … MOST) MEAN" of the heap, or "gc(LEAST … MOST) MEAN" of the heap or else the collector.
 */
static void read_memory(struct reader *reader, struct scan *scan)
{
    bool is_collector = scan_text(scan, "gc(");
    const char *end = strchr(scan->at, ')');

    if (!end || (!is_collector && !scan_text(scan, "(")))
        return;
    scan->at = end + 1;
    if (!mitata_add_figure(reader, scan, "heap_bytes") && is_collector)
        mitata_add_figure(reader, scan, "gc_ns");
}

/* Where "error: " stands in the column after the names; elsewhere the script printed it. */
static const char *find_error(const struct table *table, const char *line)
{
    enum { AVERAGE_WIDTH = 14, RANGE_WIDTH = 24 };
    size_t rule_width = strspn(text_or(table->rule, ""), "-");
    size_t column = 0;

    for (const char *at = line; *at && column <= rule_width; at++) {
        size_t rest = rule_width - column;

        if ((rest == AVERAGE_WIDTH || (table->is_old && rest == AVERAGE_WIDTH + RANGE_WIDTH)) &&
            at > line && at[-1] == ' ' && text_starts_with(at, "error:"))
            return at;
        column += width_of(at, at + 1);
    }
    return NULL;
}

static bool is_rule(const struct table *table, const char *line)
{
    return table->rule ? text_equal(line, table->rule) : text_starts_with(line, "----------");
}

static void read_rule(struct table *table, const char *line)
{
    table->group = table->next_group;
    table->awaits_result = table->group || table->has_results;
    table->rule = line;
    table->has_result_open = false;
}

static bool read_table_line(struct reader *reader, struct scan *scan, struct table *table,
                            struct error *err)
{
    const char *error = find_error(table, scan->line);
    const char *average = error ? NULL : find_average(table, *scan);

    if (table->awaits_range) {
        table->awaits_range = false;
        return (add_range(reader, scan) && mitata_add_figure(reader, scan, "p99_ns")) ||
               scan_expected(scan, "\"(MIN … MAX)\" and the 99th percentile", err);
    }
    if (error) {
        scan->at = error;
        mitata_begin(reader, table->group, scan_since(scan, scan->line));
        reader_failure(reader, text_trim(reader->scratch, error + strlen("error:")));
        table->has_result_open = false;
    } else if (average) {
        if (!read_result(reader, scan, table, average, err))
            return false;
    } else if (is_rule(table, scan->line)) {
        read_rule(table, scan->line);
    } else if (mitata_is_crash(scan->line)) {
        table->crash = text_or(table->crash, scan->line);
    } else if (scan_end(scan)) {
        table->has_result_open = false;
        return true;
    } else if (table->has_result_open) {
        read_memory(reader, scan);
    }
    table->next_group = error || average ? NULL : text_after(scan->line, MITATA_BULLET);
    if (error || average) {
        table->has_results = true;
        table->awaits_result = false;
        table->crash = NULL;
    }
    return true;
}

static void close_table(struct reader *reader, struct table *table)
{
    if (table->crash || table->awaits_result)
        crash_add(reader, text_or(table->group, MITATA_RUN),
                  text_or(table->crash, "the output ends before its results"));
    *table = (struct table){ 0 };
}

static bool parse(struct reader *reader, const struct input *in, struct error *err)
{
    struct scan scan = scan_start(reader->scratch, in->text);
    struct table table = { 0 };
    const char *title = NULL;

    while (scan_next_plain_line(&scan)) {
        if (text_starts_with(scan.line, "cpu: "))
            close_table(reader, &table);
        if (mitata_read_preamble(reader, scan.line, &title))
            continue;
        if (is_heading(scan.line)) {
            close_table(reader, &table);
            table.is_open = true;
            table.average_end = width_of(scan.line, strchr(scan.line, ')') + 1);
            table.is_old = strstr(scan.line, "time (avg)") != NULL;
            table.last_column = strstr(scan.line, "p995") ? "p995_ns" : "p999_ns";
        } else if (table.is_open && !read_table_line(reader, &scan, &table, err)) {
            return false;
        }
    }
    if (table.awaits_range)
        return scan_expected(&scan, "the second line of the result", err);
    close_table(reader, &table);
    return true;
}

const struct format mitata_console_format = {
    .name = "mitata-console",
    .source = "mitata",
    .title = "mitata's console output",
    .command = "node bench.mjs > results.txt 2>&1",
    .recognises_text = recognises,
    .parse_text = parse,
};
