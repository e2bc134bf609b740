/* What criterion.rs prints: "NAME  time:   [1.0 ns 1.1 ns 1.2 ns]", a long name a line earlier. */
#include <math.h>
#include <string.h>

#include "base/map.h"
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
    static const char *const kinds[][2] = { { "elem/s", "elements" }, { "b/s", "bits" } };
    static const char prefixes[] = "KMG";
    struct measure bounds[BOUNDS] = { 0 };

    if (!scan_interval(scan, RATE_LABEL, bounds, err))
        return false;

    struct measure rate = bounds[TYPICAL];
    const char *unit = text_or(rate.unit, "");
    const char *prefix = *unit ? strchr(prefixes, *unit) : NULL;
    double scale = prefix ? pow(1000, (double)(prefix - prefixes + 1)) : 1;
    const char *what = text_equal(unit, "bytes/s") ? "bytes" : NULL;

    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_equal(unit + (prefix != NULL), kinds[i][0]))
            what = kinds[i][1];
    if (what)
        measure_write(reader,
                      (struct measure){ arena_printf(scan->arena, "%s_per_second", what),
                                        rate.value * scale, arena_printf(scan->arena, "%s/s", what),
                                        BETTER_HIGHER, rate.rounded_to * scale });
    return true;
}

struct console {
    struct cargo_run cargo;
    struct map announced; /* from a name to how many of its announcements have no result */
    const char *running;  /* announced, and not yet reported */
    const char *first;    /* of this run's benchmarks */
    size_t count;
};

static const char *announced_on(struct arena *arena, const char *line)
{
    return text_starts_with(line, ANNOUNCEMENT) && strstr(line, ": Warming up")
               ? without_progress(arena, line)
               : NULL;
}

static bool is_announced(const struct console *console, const char *name)
{
    return name && map_get(&console->announced, name, NULL);
}

/* A long name has the line before its time, unless progress has come between the two. */
static const char *name_for_next_line(struct arena *arena, const struct console *console,
                                      const char *previous, const char *line)
{
    return text_starts_with(line, ANNOUNCEMENT) && is_announced(console, previous)
               ? previous
               : text_trim(arena, line);
}

static const char *name_before_time(const struct scan *scan, const char *previous)
{
    return without_progress(scan->arena, text_or(scan_since(scan, scan->line), previous));
}

/* Progress goes to stderr and results to stdout, and a log may have the two in any order. */
static void match_announcements(struct arena *arena, struct console *console, const char *text)
{
    const char *previous = "";

    for (struct scan scan = scan_start(arena, text); scan_next_line(&scan);) {
        const char *name = announced_on(arena, scan.line);
        size_t count = 0;

        if (name)
            map_put(arena, &console->announced, name,
                    map_get(&console->announced, name, &count) ? count + 1 : 1);
    }
    for (struct scan scan = scan_start(arena, text); scan_next_line(&scan);) {
        const char *name = find_label(&scan, TIME_LABEL) ? name_before_time(&scan, previous) : NULL;
        size_t count = 0;

        if (name && map_get(&console->announced, name, &count) && count)
            map_put(arena, &console->announced, name, count - 1);
        previous = name ? "" : name_for_next_line(arena, console, previous, scan.line);
    }
}

/* Within a run criterion numbers a repeated name, so a list that starts over is the next run. */
static void count_result(struct reader *reader, struct console *console, const char *name)
{
    if (console->count > 1 && text_equal(name, console->first)) {
        reader_report(reader, console->cargo.target);
        console->count = 0;
    }
    if (console->count++ == 0)
        console->first = name;
    if (console->running && !text_equal(name, console->running) && is_announced(console, name))
        return;
    console->running = console->cargo.crash = NULL;
    console->cargo.is_explained = false;
}

/* A benchmark that is still open when another starts has died, even where nothing says so. */
static void start_benchmark(struct reader *reader, struct console *console, const char *name)
{
    size_t unanswered = 0;

    if (console->running && !text_equal(console->running, name))
        console->cargo.crash = text_or(console->cargo.crash, "the benchmark did not finish");
    if (console->running)
        cargo_end_target(reader, &console->cargo, &console->running);
    map_get(&console->announced, name, &unanswered);
    console->running = unanswered ? name : NULL;
}

static bool parse(struct reader *reader, const struct input *in, struct error *err)
{
    struct arena *arena = reader->scratch;
    struct scan scan = scan_start(arena, in->text);
    struct console console = { 0 };
    const char *previous = "";
    bool takes_rates = false;

    match_announcements(arena, &console, in->text);
    while (scan_next_line(&scan)) {
        const char *started = announced_on(arena, scan.line);
        bool has_time = find_label(&scan, TIME_LABEL);

        if (has_time) {
            const char *name = name_before_time(&scan, previous);

            count_result(reader, &console, name);
            if (!read_time(reader, &scan, name, err))
                return false;
            takes_rates = true;
        } else if (takes_rates && find_label(&scan, RATE_LABEL)) {
            if (!read_rate(reader, &scan, err))
                return false;
        } else {
            if (started)
                start_benchmark(reader, &console, started);
            cargo_watch(reader, &console.cargo, scan.line, &console.running);
            takes_rates &= text_starts_with(scan.line, ANNOUNCEMENT);
        }
        previous = has_time ? "" : name_for_next_line(arena, &console, previous, scan.line);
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
