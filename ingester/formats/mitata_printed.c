#include "ingester/formats/mitata_printed.h"

#include <string.h>

#include "base/number.h"
#include "ingester/crash.h"
#include "ingester/headings.h"
#include "ingester/spelling.h"

void mitata_read_runtime(struct reader *reader, const char *text)
{
    struct strings words = text_split(reader->scratch, text, ' ');
    const char *version = words.count > 1 ? words.items[1] + (words.items[1][0] == 'v') : "";

    reader->runtime = words.items[0];
    reader->runtime_version = *version >= '0' && *version <= '9' ? version : NULL;
    reader_system(reader, strchr(text, '('), strchr(text, '('));
}

bool mitata_read_preamble(struct reader *reader, const char *line, const char **title)
{
    const char *cpu = text_after(line, "cpu: ");
    const char *runtime = text_ends_with(line, ")") ? text_after(line, "runtime: ") : NULL;

    if (cpu)
        reader->host.cpu_model = text_equal(cpu, "null") ? NULL : cpu;
    if (runtime) {
        mitata_read_runtime(reader, runtime);
        reader_titled_report(reader, *title);
    }
    if (runtime || strstr(line, "/iter") || strstr(line, " error: "))
        *title = NULL;
    else if (!cpu && !text_starts_with(line, "clk: "))
        *title = headings_title(reader->scratch, *title, line);
    return cpu || runtime;
}

const char *mitata_begin(struct reader *reader, const char *group, const char *name)
{
    if (!text_is_empty(group))
        name = arena_printf(reader->scratch, "%s/%s", group, name);
    reader_begin(reader, name);
    if (!text_is_empty(group))
        json_put_string(reader->meta, "group", group);
    return name;
}

/* 0.1 groups thousands with an apostrophe. */
static bool scan_grouped(struct scan *scan, double *value, double *last_digit)
{
    struct buf digits = { 0 };

    for (scan_text(scan, ""); *scan->at && strchr("0123456789.,'", *scan->at); scan->at++)
        if (*scan->at != '\'' && *scan->at != ',')
            buf_add_char(&digits, *scan->at);

    bool is_number = number_parse(buf_text(&digits), value);

    *last_digit = is_number ? spelling_last_digit(buf_text(&digits), *value) : 0;
    buf_release(&digits);
    return is_number;
}

bool mitata_scan_figure(struct scan *scan, const char *metric, struct measure *out)
{
    /* Longer spellings come first. Sizes go in steps of 1024. */
    static const char *const units[][2] = {
        { "ps", "ps" }, { "ns", "ns" },  { "µs", "us" },  { "μs", "us" },
        { "ms", "ms" }, { "kb", "KiB" }, { "mb", "MiB" }, { "gb", "GiB" },
        { "s", "s" },   { "m", "min" },  { "h", "h" },    { "b", "B" },
    };
    const char *start = scan->at;
    double value = 0;
    double last_digit = 0;
    bool is_number = scan_grouped(scan, &value, &last_digit);

    for (size_t i = 0; is_number && i < COUNT_OF(units); i++) {
        if (!scan_text(scan, units[i][0]))
            continue;
        *out = measure_printed(metric, value, last_digit, units[i][1]);
        if (text_equal(out->unit, "ns") == text_ends_with(metric, "_ns"))
            return true;
        break;
    }
    scan->at = start;
    return false;
}

bool mitata_add_figure(struct reader *reader, struct scan *scan, const char *metric)
{
    struct measure measure;

    if (!mitata_scan_figure(scan, metric, &measure))
        return false;
    measure_write(reader, measure);
    return true;
}

bool mitata_is_crash(const char *line)
{
    return is_crash_message(line) || text_matches("Node.js v*.*.*", line) ||
           text_matches("Bun v*.*.* (*)", line) || text_starts_with(line, "error: Uncaught ");
}
