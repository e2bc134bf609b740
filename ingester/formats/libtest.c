/* Rust's "test NAME ... bench: 1,234.5 ns/iter (+/- 67)", which criterion can print as well. */
#include "ingester/formats/libtest.h"

#include <string.h>

#include "ingester/crash.h"
#include "ingester/format.h"
#include "ingester/scan.h"

struct progress {
    const char *name; /* of the test whose outcome is to come, perhaps after its own prints */
    int64_t to_come;  /* of the tests that "running N tests" announced */
    struct cargo_run cargo;
};

static bool recognises(const struct input *in)
{
    return strstr(in->text, "... bench:") || strstr(in->text, "/iter (+/- ");
}

struct measure libtest_measure(double value, double last_digit, const char *unit)
{
    struct measure measure = measure_printed("median", value, last_digit, unit);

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

    double last_digit = scan->last_digit;

    if (!scan_word(scan, &unit) || !scan_text(scan, "(+/-") || !scan_number(scan, &spread) ||
        !scan_text(scan, ")"))
        return scan_expected(scan, "a unit and \"(+/- NUMBER)\"", err);

    bool has_rate = scan_text(scan, "=");

    if (has_rate && !(scan_number(scan, &megabytes) && scan_text(scan, "MB/s")))
        return scan_expected(scan, "a rate in MB/s", err);
    reader_begin(reader, name);
    measure_write(reader, libtest_measure(value, last_digit, unit));
    if (text_equal(unit, "ns/iter")) {
        measure_time(reader, "spread_ns", spread);
        json_put_number(reader->meta, "tick_ns", last_digit);
    }
    if (has_rate)
        measure_write(reader,
                      measure_printed("bytes_per_second", megabytes, scan->last_digit, "MB/s"));
    return true;
}

static bool is_unfinished(const struct progress *progress)
{
    return progress->to_come > 0 || (progress->name && progress->to_come == 0);
}

/* A process that is killed prints nothing, but another starts before its tests are all done. */
static void end_process(struct reader *reader, struct progress *progress)
{
    if (is_unfinished(progress))
        progress->cargo.crash = text_or(progress->cargo.crash, "the run did not finish");
    cargo_end_target(reader, &progress->cargo, &progress->name);
    progress->cargo.is_explained = false;
    progress->name = NULL;
}

static bool read_outcome(struct reader *reader, struct scan *scan, struct progress *progress,
                         struct error *err)
{
    const char *rest = scan->at == scan->line ? scan->line : scan->at + strspn(scan->at, " ");

    /* What a benchmark prints without a newline comes before its result. */
    if (progress->name && strstr(scan->at, "/iter (+/- "))
        scan_find_last(scan, "bench:");
    if ((progress->name || strstr(scan->at, "/iter")) && scan_text(scan, "bench:")) {
        if (!read_result(reader, scan, progress->name, err))
            return false;
    } else if (progress->name && scan_text(scan, "FAILED")) {
        crash_add(reader, progress->name, "the benchmark panicked");
        progress->cargo.is_explained = true;
    } else if (strstr(scan->at, "/iter (+/- ")) {
        return scan_expected(scan, "\"test NAME ... bench:\"", err);
    } else if (!scan_text(scan, "ignored") && !scan_text(scan, "ok")) {
        if (cargo_watch(reader, &progress->cargo, rest, &progress->name))
            progress->to_come = 0;
        return true;
    }
    progress->name = progress->cargo.crash = NULL;
    return true;
}

static bool read_line(struct reader *reader, struct scan *scan, struct progress *progress,
                      struct error *err)
{
    const char *name = text_after(scan->line, "test ");
    struct scan heading = *scan;
    int64_t count = 0;

    if (text_starts_with(scan->line, "test result:")) {
        progress->name = progress->cargo.crash = NULL;
        progress->to_come = 0;
        return true;
    }
    if (scan_text(&heading, "running ") && scan_count(&heading, &count) &&
        (scan_text(&heading, "tests") || scan_text(&heading, "test")) && scan_end(&heading)) {
        end_process(reader, progress);
        progress->to_come = count;
        return true;
    }
    if (name && scan_find_last(scan, " ...")) {
        progress->name = scan->at > name ? scan_since(scan, name) : "";
        progress->to_come--;
        scan_text(scan, "...");
    }
    return read_outcome(reader, scan, progress, err);
}

static bool parse(struct reader *reader, const struct input *in, struct error *err)
{
    struct scan scan = scan_start(reader->scratch, in->text);
    struct progress progress = { 0 };

    while (scan_next_line(&scan))
        if (!read_line(reader, &scan, &progress, err))
            return false;
    if (!progress.cargo.crash && (is_unfinished(&progress) || (progress.name && scan.is_cut)))
        return scan_expected(&scan, "the outcome of every test that was started", err);
    cargo_end_target(reader, &progress.cargo, &progress.name);
    return true;
}

const struct format libtest_format = {
    .name = "libtest",
    .source = "libtest",
    .title = "Rust libtest output",
    .command = "cargo +nightly bench > results.txt 2>&1",
    .recognises_text = recognises,
    .parse_text = parse,
};
