/* Benchmark.js: "NAME x 1,234 ops/sec ±1.23% (90 runs sampled)". */
#include <math.h>
#include <string.h>

#include "base/map.h"
#include "ingester/crash.h"
#include "ingester/format.h"
#include "ingester/headings.h"
#include "ingester/measure.h"
#include "ingester/scan.h"
#include "stats/student.h"

/* Moves to the " x " of a result, whole or not. Other programs print rates too, but no margin. */
static bool is_result(struct scan *scan)
{
    if (!scan_find_last(scan, " x "))
        return false;
    return strstr(scan->at, "ops/sec ±") ||
           (strstr(scan->at, "% (") && strstr(scan->at, " sampled)")) ||
           (scan->is_cut && strspn(scan->at + strlen(" x "), "0123456789") > 0);
}

static bool recognises(const struct input *in)
{
    struct arena scratch = { 0 };
    struct scan scan = scan_start(&scratch, strstr(in->text, " ops/sec ") ? in->text : "");
    bool is_found = false;

    while (!is_found && scan_next_line(&scan))
        is_found = is_result(&scan) && strstr(scan.at, " ops/sec ") && strchr(scan.at, '%');
    arena_release(&scratch);
    return is_found;
}

struct console {
    struct reader *reader;
    struct headings headings;
    bool needs_every_heading; /* to tell its benchmarks apart */
    struct lines written;     /* where lines were redrawn; else empty */
    const char *error; /* the newest line that may be an exception's, since the last result */
    const char *crash;
    bool has_stack;
};

/* Earlier releases kept what a redrawn line had said before, or took each frame for a benchmark. */
static void note_former_name(struct console *console, const struct scan *scan, const char *name)
{
    struct arena *arena = scan->arena;
    const char *line = NULL;

    while (console->written.number < scan->number && (line = lines_next(arena, &console->written)))
        continue;

    struct strings frames = text_words(arena, text_or(line, ""), "\r");
    struct scan last = scan_start(arena, frames.count ? frames.items[frames.count - 1] : "");
    bool is_aligned = scan_next_line(&last) && is_result(&last) &&
                      text_ends_with(scan_since(&last, last.line), name);

    reader_formerly(console->reader, is_aligned ? scan_since(&last, last.line) : name, NULL,
                    is_aligned && frames.count > 1 &&
                        strstr(frames.items[frames.count - 2], " ops/sec "));
}

static void begin(struct console *console, const char *line, const char *name)
{
    reader_begin(console->reader,
                 headings_name(&console->headings, line, name, console->needs_every_heading));
}

static bool read_result(struct console *console, struct scan *scan, struct error *err)
{
    struct reader *reader = console->reader;
    const char *name = scan_since(scan, scan->line);
    struct summary summary = summary_scaled(NULL, 0, 1);
    double rate = 0;
    double margin = 0;

    if (text_is_empty(name))
        return scan_expected(scan, "the benchmark's name", err);
    if (!scan_text(scan, "x") || !scan_number(scan, &rate) || !scan_text(scan, "ops/sec"))
        return scan_expected(scan, "a number and \"ops/sec\"", err);

    double last_digit = scan->last_digit;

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
    begin(console, scan->line, name);
    note_former_name(console, scan, name);
    reader->rounded_to = last_digit;
    reader_sampled(reader, METRIC_RATE, rate, "ops/s", BETTER_HIGHER, &summary);
    reader->rounded_to = 0;
    reader_metric(reader, "margin_percent", margin, "%", BETTER_NONE);
    return true;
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
static void write_failures(struct console *console, struct strings *lines)
{
    struct reader *reader = console->reader;

    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->items[i];
        const char *colon = thrown_after(line);
        const char *name = arena_strndup(reader->scratch, line, (size_t)(colon - line));

        begin(console, line, text_or(text_trim(reader->scratch, name), name));
        reader_formerly(reader, name, NULL, false);
        reader_failure(reader, text_or(colon + strlen(": "), "the benchmark threw an error"));
    }
    *lines = (struct strings){ 0 };
}

static void forget_crash(struct console *console)
{
    console->crash = console->error = NULL;
    console->has_stack = false;
}

static void write_crash(struct console *console)
{
    if (console->crash)
        crash_add(console->reader, "Benchmark.js run", console->crash);
    forget_crash(console);
}

/* A stack that a result or the suite's summary follows was only logged. */
static void watch_for_crash(struct console *console, const char *line)
{
    bool is_frame = *line == ' ' && text_starts_with(line + strspn(line, " "), "at ");

    if (text_starts_with(line, "Fastest is "))
        forget_crash(console);
    else if (is_crash_message(line))
        console->crash = text_or(console->crash, line);
    else if (is_frame && console->error)
        console->crash = text_or(console->crash, console->error);
    else if (*line != ' ' && strstr(line, "Error"))
        console->error = line;
    console->has_stack |= is_frame || text_equal(line + strspn(line, " "), "^");
    if (console->has_stack && text_starts_with(line, "Node.js v")) {
        console->crash = text_or(console->crash, "an exception was not caught");
        write_crash(console);
    }
}

/* A suite's summary names the winner, which changes from run to run. */
static bool is_heading(const char *line)
{
    static const char *const summaries[] = { "*astest*is *", "*astest*: *", "*lowest*is *",
                                             "*lowest*: *" };

    for (size_t i = 0; i < COUNT_OF(summaries); i++)
        if (text_matches(summaries[i], line))
            return false;
    return true;
}

static bool has_repeated_names(struct arena *arena, const char *text)
{
    struct scan scan = scan_start(arena, text);
    struct headings headings = { .arena = arena };
    struct map sections = { 0 };
    size_t section = 0;

    while (scan_next_line(&scan)) {
        if (!is_result(&scan)) {
            if (is_heading(scan.line) && !thrown_after(scan.line))
                headings_offer(&headings, scan.line);
            continue;
        }

        const char *name = scan_since(&scan, scan.line);
        const char *usual = headings_name(&headings, scan.line, name, false);
        size_t fullest = (size_t)hash_text(headings_name(&headings, scan.line, name, true));

        if (map_get(&sections, usual, &section) && section != fullest)
            return true;
        map_put(arena, &sections, usual, fullest);
    }
    return false;
}

static bool parse(struct reader *reader, const struct input *in, struct error *err)
{
    struct scan scan = scan_start(reader->scratch, in->text);
    struct console console = { .reader = reader,
                               .headings.arena = reader->scratch,
                               .needs_every_heading = has_repeated_names(reader->scratch, in->text),
                               .written.rest = text_or(in->written, "") };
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
            forget_crash(&console);
            write_failures(&console, &thrown);
            if (!read_result(&console, &scan, err))
                return false;
            follows_result = true;
        } else if (thrown_after(scan.line)) {
            strings_add(reader->scratch, &thrown, scan.line);
            if (follows_result)
                write_failures(&console, &thrown);
        } else {
            doubtful = follows_result && strchr(scan.line, ':') && !text_ends_with(scan.line, ":")
                           ? scan.line
                           : NULL;
            thrown = (struct strings){ 0 };
            follows_result = false;
            watch_for_crash(&console, scan.line);
            if (is_heading(scan.line))
                headings_offer(&console.headings, scan.line);
        }
    }
    write_crash(&console);
    return true;
}

const struct format benchmarkjs_format = {
    .name = "benchmarkjs",
    .source = "benchmarkjs",
    .title = "Benchmark.js output",
    .command = "node suite.js > results.txt 2>&1",
    .recognises_text = recognises,
    .parse_text = parse,
};
