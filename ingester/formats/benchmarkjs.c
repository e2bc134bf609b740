/* Benchmark.js: "NAME x 1,234 ops/sec ±1.23% (90 runs sampled)". */
#include <math.h>
#include <string.h>

#include "ingester/format.h"
#include "ingester/measure.h"
#include "ingester/scan.h"
#include "stats/student.h"

static bool recognises(const struct input *in)
{
    return (strstr(in->text, " ops/sec ±") || strstr(in->text, " ops/sec +") ||
            strstr(in->text, " runs sampled)")) &&
           strstr(in->text, " x ");
}

static bool read_result(struct reader *reader, struct scan *scan, struct error *err)
{
    const char *name = scan_since(scan, scan->line);
    struct summary summary = summary_scaled(NULL, 0, 1);
    double rate = 0;
    double margin = 0;

    if (text_is_empty(name))
        return scan_expected(scan, "the benchmark's name", err);
    if (!scan_text(scan, "x") || !scan_number(scan, &rate) || !scan_text(scan, "ops/sec"))
        return scan_expected(scan, "a number and \"ops/sec\"", err);
    /* A console's code page may have turned the sign into anything. */
    scan->at += strcspn(scan->at, "0123456789");
    if (!scan_number(scan, &margin) || !scan_text(scan, "%"))
        return scan_expected(scan, "a margin in per cent", err);
    if (!scan_text(scan, "(") || !scan_count(scan, &summary.n) ||
        !(scan_text(scan, "runs sampled)") || scan_text(scan, "run sampled)")))
        return scan_expected(scan, "\"(N runs sampled)\"", err);

    double n = (double)summary.n;

    /* The margin is half of Student's 95% interval for the mean. */
    if (n > 1)
        summary.stddev = rate * margin / 100 * sqrt(n) / stats_t_critical(0.025, n - 1);
    reader_begin(reader, name);
    reader_sampled(reader, METRIC_RATE, rate, "ops/s", BETTER_HIGHER, &summary);
    reader_metric(reader, "margin_percent", margin, "%", BETTER_NONE);
    return true;
}

static bool is_result(struct scan *scan)
{
    if (!scan_find_last(scan, " x "))
        return false;
    return strstr(scan->at, "ops/sec") || strstr(scan->at, " sampled)") ||
           (scan->is_cut && strspn(scan->at + strlen(" x "), "0123456789") > 0);
}

/* A benchmark that throws is printed as "NAME: ", which counts only next to a result. */
static void write_failures(struct reader *reader, struct strings *lines)
{
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->items[i];

        reader_begin(reader, arena_strndup(reader->scratch, line, strlen(line) - strlen(": ")));
        reader_failure(reader, "the benchmark threw an error");
    }
    *lines = (struct strings){ 0 };
}

static bool parse(struct reader *reader, const struct input *in, struct error *err)
{
    struct scan scan = scan_start(reader->scratch, in->text);
    struct strings thrown = { 0 };
    bool follows_result = false;

    while (scan_next_line(&scan)) {
        if (is_result(&scan)) {
            write_failures(reader, &thrown);
            if (!read_result(reader, &scan, err))
                return false;
            follows_result = true;
        } else if (text_ends_with(scan.line, ": ") && scan.line[0] != ':') {
            strings_add(reader->scratch, &thrown, scan.line);
            if (follows_result)
                write_failures(reader, &thrown);
        } else {
            thrown = (struct strings){ 0 };
            follows_result = false;
        }
    }
    return true;
}

const struct format benchmarkjs_format = {
    .name = "benchmarkjs",
    .source = "benchmarkjs",
    .title = "Benchmark.js output",
    .command = "node suite.js > results.txt",
    .recognises_text = recognises,
    .parse_text = parse,
};
