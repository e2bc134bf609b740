/* What criterion.rs prints: "NAME  time:   [1.0 ns 1.1 ns 1.2 ns]", a long name a line earlier. */
#include <string.h>

#include "ingester/crash.h"
#include "ingester/format.h"
#include "ingester/measure.h"
#include "ingester/scan.h"

#define ANNOUNCEMENT "Benchmarking "
#define TIME_LABEL "time:   ["
#define RATE_LABEL "thrpt:  ["

enum { LOW, TYPICAL, HIGH, BOUNDS };

static bool recognises(const struct input *in)
{
    return strstr(in->text, " " TIME_LABEL) ||
           (strstr(in->text, ANNOUNCEMENT) && strstr(in->text, ": Warming up for "));
}

/* The same labels introduce the change since the last run, in per cent. */
static bool find_label(struct scan *scan, const char *label)
{
    return scan_find_last(scan, label) && !strchr(scan->at, '%');
}

static bool scan_interval(struct scan *scan, const char *label, struct measure *bounds,
                          struct error *err)
{
    scan_text(scan, label);
    for (size_t i = 0; i < BOUNDS; i++) {
        const char *unit = NULL;
        double value = 0;

        if (!scan_number(scan, &value))
            return scan_expected(scan, "a number", err);

        double last_digit = scan->last_digit;

        if (!scan_word(scan, &unit) || (i == HIGH && !strchr(unit, ']')))
            return scan_expected(scan, i == HIGH ? "a unit and \"]\"" : "a unit", err);
        bounds[i] = measure_printed(NULL, value, last_digit,
                                    arena_strndup(scan->arena, unit, strcspn(unit, "]")));
    }
    return true;
}

/* Progress that a terminal would have erased can stay on the line, and names the benchmark too. */
static const char *without_progress(struct arena *arena, const char *text)
{
    static const char *const stages[] = { ": Warming up", ": Collecting ", ": Analyzing" };
    struct scan scan = scan_start(arena, text);

    if (!scan_next_line(&scan) || !scan_find_last(&scan, ANNOUNCEMENT))
        return text;

    const char *name = scan.at + strlen(ANNOUNCEMENT);

    for (size_t i = 0; i < COUNT_OF(stages); i++)
        if (scan_find_last(&scan, stages[i]) && scan.at > name)
            return scan_since(&scan, name);
    return text;
}

static bool read_time(struct reader *reader, struct scan *scan, const char *name, struct error *err)
{
    struct measure bounds[BOUNDS] = { 0 };

    if (text_is_empty(name))
        return scan_expected(scan, "the benchmark's name before its time", err);
    if (!scan_interval(scan, TIME_LABEL, bounds, err))
        return false;
    reader_begin(reader, name);
    reader->rounded_to = bounds[TYPICAL].rounded_to;
    if (!text_equal(bounds[TYPICAL].unit, "ns")) {
        reader_metric(reader, "mean", bounds[TYPICAL].value, bounds[TYPICAL].unit, BETTER_LOWER);
        return true;
    }
    measure_time(reader, METRIC_MEAN_NS, bounds[TYPICAL].value);
    reader->rounded_to = bounds[LOW].rounded_to;
    reader_metric(reader, "mean_low_ns", bounds[LOW].value, "ns", BETTER_NONE);
    reader->rounded_to = bounds[HIGH].rounded_to;
    reader_metric(reader, "mean_high_ns", bounds[HIGH].value, "ns", BETTER_NONE);
    return true;
}

static bool read_rate(struct reader *reader, struct scan *scan, struct error *err)
{
    static const char prefixes[] = "KMG";
    struct measure bounds[BOUNDS] = { 0 };

    if (!scan_interval(scan, RATE_LABEL, bounds, err))
        return false;

    struct measure rate = bounds[TYPICAL];

    reader->rounded_to = rate.rounded_to;
    if (text_equal(rate.unit, "bytes/s")) {
        reader_metric(reader, "bytes_per_second", rate.value, rate.unit, BETTER_HIGHER);
    } else if (rate.unit && text_ends_with(rate.unit, "elem/s")) {
        for (size_t power = 0; strchr(prefixes + power, rate.unit[0]); power++) {
            rate.value *= 1000;
            reader->rounded_to *= 1000;
        }
        reader_metric(reader, "elements_per_second", rate.value, "elements/s", BETTER_HIGHER);
    }
    return true;
}

struct console {
    struct cargo_run cargo;
    const char *running; /* announced, and not yet reported */
    const char *first;   /* of this run's benchmarks */
    size_t count;
};

/* Within a run criterion numbers a repeated name, so a list that starts over is the next run. */
static void count_result(struct reader *reader, struct console *console, const char *name)
{
    if (console->count > 1 && text_equal(name, console->first)) {
        reader_report(reader, console->cargo.target);
        console->count = 0;
    }
    if (console->count++ == 0)
        console->first = name;
    console->running = console->cargo.crash = NULL;
    console->cargo.is_explained = false;
}

/* A benchmark that is still open when another starts has died, even where nothing says so. */
static void start_benchmark(struct reader *reader, struct console *console, const char *name)
{
    if (console->running && !text_equal(console->running, name))
        console->cargo.crash = text_or(console->cargo.crash, "the benchmark did not finish");
    if (console->running)
        cargo_end_target(reader, &console->cargo, &console->running);
    console->running = name;
}

static bool parse(struct reader *reader, const struct input *in, struct error *err)
{
    struct arena *arena = reader->scratch;
    struct scan scan = scan_start(arena, in->text);
    struct console console = { 0 };
    const char *previous = "";
    size_t time_line = 0;

    while (scan_next_line(&scan)) {
        if (find_label(&scan, TIME_LABEL)) {
            const char *name =
                without_progress(arena, text_or(scan_since(&scan, scan.line), previous));

            count_result(reader, &console, name);
            if (!read_time(reader, &scan, name, err))
                return false;
            time_line = scan.number;
        } else if (time_line && time_line + 1 == scan.number && find_label(&scan, RATE_LABEL)) {
            if (!read_rate(reader, &scan, err))
                return false;
        } else if (text_starts_with(scan.line, ANNOUNCEMENT) && strstr(scan.line, ": Warming up")) {
            start_benchmark(reader, &console, without_progress(arena, scan.line));
            cargo_watch(reader, &console.cargo, scan.line, &console.running);
        } else {
            cargo_watch(reader, &console.cargo, scan.line, &console.running);
        }
        previous = time_line == scan.number ? "" : text_trim(arena, scan.line);
    }
    cargo_end_target(reader, &console.cargo, &console.running);
    return !console.running ||
           scan_expected(&scan, arena_printf(arena, "the time of \"%s\"", console.running), err);
}

const struct format criterion_console_format = {
    .name = "criterion-console",
    .source = "criterion",
    .title = "criterion.rs console output",
    .command = "cargo bench > results.txt 2>&1",
    .recognises_text = recognises,
    .parse_text = parse,
};
