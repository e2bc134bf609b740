/* Rust's "test NAME ... bench: 1,234.5 ns/iter (+/- 67)", which criterion can print as well. */
#include "ingester/formats/libtest.h"

#include <string.h>

#include "ingester/format.h"
#include "ingester/scan.h"

struct progress {
    const char *name; /* of the test whose outcome is to come, perhaps after its own prints */
    int64_t to_come;  /* of the tests that "running N tests" announced */
};

static bool recognises(const struct input *in)
{
    return strstr(in->text, "... bench:") || strstr(in->text, "/iter (+/- ");
}

struct measure libtest_measure(double value, const char *unit)
{
    struct measure measure = measure_in("median", value, unit);

    if (text_equal(measure.unit, "ns"))
        measure.metric = METRIC_MEDIAN_NS;
    measure.better = BETTER_LOWER;
    return measure;
}

static bool read_result(struct reader *reader, struct scan *scan, const char *name,
                        struct error *err)
{
    const char *unit = NULL;
    double value = 0;
    double spread = 0;
    double megabytes = 0;

    if (text_is_empty(name))
        return scan_expected(scan, "\"test NAME ...\" before the result", err);
    if (!scan_number(scan, &value))
        return scan_expected(scan, "a number", err);

    bool is_whole = !strchr(scan->at, '.');

    if (!scan_word(scan, &unit) || !scan_text(scan, "(+/-") || !scan_number(scan, &spread) ||
        !scan_text(scan, ")"))
        return scan_expected(scan, "a unit and \"(+/- NUMBER)\"", err);

    bool has_rate = scan_text(scan, "=");

    if (has_rate && !(scan_number(scan, &megabytes) && scan_text(scan, "MB/s")))
        return scan_expected(scan, "a rate in MB/s", err);
    reader_begin(reader, name);
    measure_write(reader, libtest_measure(value, unit));
    if (text_equal(unit, "ns/iter")) {
        measure_time(reader, "spread_ns", spread);
        json_put_number(reader->meta, "tick_ns", is_whole ? 1 : 0.01);
    }
    if (has_rate)
        measure_write(reader, measure_in("bytes_per_second", megabytes, "MB/s"));
    return true;
}

static bool read_line(struct reader *reader, struct scan *scan, struct progress *progress,
                      struct error *err)
{
    const char *name = text_after(scan->line, "test ");

    if (text_starts_with(scan->line, "test result:")) {
        *progress = (struct progress){ 0 };
        return true;
    }
    if (scan_text(scan, "running ") && scan_count(scan, &progress->to_come)) {
        if (!scan_text(scan, "test"))
            progress->to_come = 0;
        return true;
    }
    if (name && scan_find_last(scan, " ...")) {
        progress->name = scan->at > name ? scan_since(scan, name) : "";
        progress->to_come--;
        scan_text(scan, "...");
    }
    if ((progress->name || strstr(scan->at, "/iter")) && scan_text(scan, "bench:")) {
        if (!read_result(reader, scan, progress->name, err))
            return false;
    } else if (progress->name && scan_text(scan, "FAILED")) {
        reader_begin(reader, progress->name);
        reader_failure(reader, "the benchmark panicked");
    } else if (strstr(scan->at, "/iter (+/- ")) {
        return scan_expected(scan, "\"test NAME ... bench:\"", err);
    } else if (!scan_text(scan, "ignored") && !scan_text(scan, "ok")) {
        return true;
    }
    progress->name = NULL;
    return true;
}

static bool parse(struct reader *reader, const struct input *in, struct error *err)
{
    struct scan scan = scan_start(reader->scratch, in->text);
    struct progress progress = { 0 };

    while (scan_next_line(&scan))
        if (!read_line(reader, &scan, &progress, err))
            return false;
    if (progress.to_come > 0 || (progress.name && (progress.to_come == 0 || scan.is_cut)))
        return scan_expected(&scan, "the outcome of every test that was started", err);
    return true;
}

const struct format libtest_format = {
    .name = "libtest",
    .source = "libtest",
    .title = "Rust libtest output",
    .command = "cargo +nightly bench > results.txt",
    .recognises_text = recognises,
    .parse_text = parse,
};
