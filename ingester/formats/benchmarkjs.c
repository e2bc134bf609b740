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

static bool starts_with_key(const char *text)
{
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_");

    return length > 0 && text_starts_with(text + length, ": ");
}

static bool is_usual_property(const char *text)
{
    static const char *const keys[] = { "errno: ", "code: ", "message: ", "generatedMessage: " };

    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (text_starts_with(text, keys[i]))
            return true;
    return false;
}

static bool lists_properties(const char *text)
{
    for (const char *comma = text; starts_with_key(text) && (comma = strchr(comma, ',')); comma++)
        if (starts_with_key(comma + 1))
            return true;
    return false;
}

/*
 * Where the name ends in the line of a benchmark that threw, or NULL for another line. After it
 * come the error's own properties, if it has any, as in "errno: -2,code: ENOENT".
 */
static const char *thrown_after(const char *line)
{
    const char *first_list = NULL;

    for (const char *colon = line; line[0] != ':' && (colon = strstr(colon, ": ")); colon++) {
        const char *rest = colon + strlen(": ");

        if (!*rest || is_usual_property(rest))
            return colon;
        if (!first_list && lists_properties(rest))
            first_list = colon;
    }
    return first_list;
}

/* Such lines count only next to a result. */
static void write_failures(struct reader *reader, struct strings *lines)
{
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->items[i];
        const char *colon = thrown_after(line);

        reader_begin(reader, arena_strndup(reader->scratch, line, (size_t)(colon - line)));
        reader_failure(reader, text_or(colon + strlen(": "), "the benchmark threw an error"));
    }
    *lines = (struct strings){ 0 };
}

static bool parse(struct reader *reader, const struct input *in, struct error *err)
{
    struct scan scan = scan_start(reader->scratch, in->text);
    struct strings thrown = { 0 };
    const char *doubtful = NULL; /* a thrown string reads just like a line of a log */
    bool follows_result = false;

    while (scan_next_line(&scan)) {
        bool has_result = is_result(&scan);

        if (doubtful && (has_result || text_starts_with(scan.line, "Fastest is ")))
            reader_warn(reader, "\"%s\" may be a benchmark that threw; it was passed over",
                        doubtful);
        doubtful = NULL;
        if (has_result) {
            write_failures(reader, &thrown);
            if (!read_result(reader, &scan, err))
                return false;
            follows_result = true;
        } else if (thrown_after(scan.line)) {
            strings_add(reader->scratch, &thrown, scan.line);
            if (follows_result)
                write_failures(reader, &thrown);
        } else {
            doubtful = follows_result && strchr(scan.line, ':') ? scan.line : NULL;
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
