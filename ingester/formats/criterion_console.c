/* What criterion.rs prints: "NAME  time:   [1.0 ns 1.1 ns 1.2 ns]", a long name a line earlier. */
#include <string.h>

#include "ingester/format.h"
#include "ingester/measure.h"
#include "ingester/scan.h"

#define ANNOUNCEMENT "Benchmarking "
#define TIME_LABEL "time:   ["
#define RATE_LABEL "thrpt:  ["

enum { LOW, TYPICAL, HIGH, BOUNDS };

static bool recognises(const struct input *in)
{
    return strstr(in->text, " " TIME_LABEL) != NULL;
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
        if (!scan_word(scan, &unit) || (i == HIGH && !strchr(unit, ']')))
            return scan_expected(scan, i == HIGH ? "a unit and \"]\"" : "a unit", err);
        bounds[i] = measure_in(NULL, value, arena_strndup(scan->arena, unit, strcspn(unit, "]")));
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
    reader_begin(reader, without_progress(reader->scratch, name));
    if (!text_equal(bounds[TYPICAL].unit, "ns")) {
        reader_metric(reader, "mean", bounds[TYPICAL].value, bounds[TYPICAL].unit, BETTER_LOWER);
        return true;
    }
    measure_time(reader, METRIC_MEAN_NS, bounds[TYPICAL].value);
    reader_metric(reader, "mean_low_ns", bounds[LOW].value, "ns", BETTER_NONE);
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

    if (text_equal(rate.unit, "bytes/s")) {
        reader_metric(reader, "bytes_per_second", rate.value, rate.unit, BETTER_HIGHER);
    } else if (rate.unit && text_ends_with(rate.unit, "elem/s")) {
        for (size_t power = 0; strchr(prefixes + power, rate.unit[0]); power++)
            rate.value *= 1000;
        reader_metric(reader, "elements_per_second", rate.value, "elements/s", BETTER_HIGHER);
    }
    return true;
}

static bool parse(struct reader *reader, const struct input *in, struct error *err)
{
    struct scan scan = scan_start(reader->scratch, in->text);
    const char *previous = NULL;
    const char *running = NULL; /* announced, and not yet reported */
    size_t time_line = 0;

    while (scan_next_line(&scan)) {
        if (find_label(&scan, TIME_LABEL)) {
            if (!read_time(reader, &scan, text_or(scan_since(&scan, scan.line), previous), err))
                return false;
            time_line = scan.number;
            running = NULL;
        } else if (time_line && time_line + 1 == scan.number && find_label(&scan, RATE_LABEL)) {
            if (!read_rate(reader, &scan, err))
                return false;
        } else if (text_starts_with(scan.line, ANNOUNCEMENT) && strstr(scan.line, ": Warming up")) {
            running = without_progress(reader->scratch, scan.line);
        } else if (running && strstr(scan.line, " panicked at ")) {
            reader_begin(reader, running);
            reader_failure(reader, scan.line);
            running = NULL;
        }
        previous = time_line == scan.number ? NULL : text_trim(reader->scratch, scan.line);
    }
    return !running ||
           scan_expected(&scan, arena_printf(reader->scratch, "the time of \"%s\"", running), err);
}

const struct format criterion_console_format = {
    .name = "criterion-console",
    .source = "criterion",
    .title = "criterion.rs console output",
    .command = "cargo bench > results.txt",
    .recognises_text = recognises,
    .parse_text = parse,
};
