/*
 * Catch2's console report. A heading names the test case and its sections, and in the table below
 * it each benchmark has a line of counts, then its mean, then its deviation.
 */
#include <string.h>

#include "ingester/crash.h"
#include "ingester/format.h"
#include "ingester/formats/catch2.h"
#include "ingester/scan.h"

#define TABLE_START "benchmark name  "
#define FATAL "due to a fatal error condition:"
#define FAILURE "Benchmark failed ("

/* The characters that a line of a name holds, in a console of the default width. */
enum { NAME_COLUMNS = 35 };

struct console {
    struct reader *reader;
    struct scan scan;
    struct strings sections;
    /* Other programs draw rules too, so a heading counts only once a line of dots follows it. */
    struct strings between_rules;
    struct strings since_rule;
    const char *last_totals; /* in the text; a run that reaches its totals has said how it ended */
    bool is_running;         /* between the banner and the totals */
    bool in_table;
    bool is_analysed;    /* without analysis the line of counts ends in the mean */
    size_t counts_start; /* the column where names end */
    struct buf name;     /* the lines of a wrapped name so far */
};

static bool recognises(const struct input *in)
{
    const char *heading = strstr(in->text, TABLE_START);

    return heading && text_starts_with(heading + strlen(TABLE_START) +
                                           strspn(heading + strlen(TABLE_START), " "),
                                       "samples");
}

static bool is_rule(const char *line, char mark)
{
    const char marks[] = { mark, '\0' };

    return strspn(line, marks) > NAME_COLUMNS;
}

static bool scan_time(struct scan *scan, double *ns)
{
    const char *unit = NULL;

    if (!scan_number(scan, ns) || !scan_word(scan, &unit))
        return false;

    struct unit known = unit_lookup(text_equal(unit, "m") ? "min" : unit);

    *ns *= known.scale;
    return known.kind == UNIT_TIME;
}

/* The next line: an estimate and its two bounds. */
static bool read_estimate(struct scan *scan, const char *what, double *ns, struct error *err)
{
    double bound = 0;

    return (scan_next_line(scan) && scan_time(scan, ns) && scan_time(scan, &bound) &&
            scan_time(scan, &bound) && scan_end(scan)) ||
           scan_expected(scan, what, err);
}

/* Catch2 wraps at a space, which it drops, or at punctuation, or else mid-word with a hyphen. */
static void add_piece(struct buf *name, const char *piece)
{
    size_t length = strlen(piece);

    if (length >= NAME_COLUMNS && piece[length - 1] == '-' && !strchr(piece, ' ')) {
        buf_add_bytes(name, piece, length - 1);
    } else if (length) {
        buf_add(name, piece);
        if (!strchr("-/\\", piece[length - 1]) && !text_ends_with(piece, "::"))
            buf_add_char(name, ' ');
    }
}

static bool begin_benchmark(struct console *console, struct error *err)
{
    struct scan *scan = &console->scan;

    buf_add(&console->name, scan_since(scan, scan->line));

    const char *name = text_trim(scan->arena, buf_text(&console->name));

    buf_set_length(&console->name, 0);
    if (text_is_empty(name))
        return scan_expected(scan, "the benchmark's name", err);
    catch2_begin(console->reader, &console->sections, name);
    return true;
}

/* Moves back from the end of the line over the counts and the time: four words. */
static bool find_counts(struct scan *scan, struct summary *ns)
{
    const char *at = scan->line + strlen(scan->line);
    struct scan counts = *scan;
    int64_t iterations = 0;

    for (int words = 0; words < 4; words++) {
        while (at > scan->line && at[-1] == ' ')
            at--;
        while (at > scan->line && at[-1] != ' ')
            at--;
    }
    counts.at = at;
    if (!scan_count(&counts, &ns->n) || !scan_count(&counts, &iterations) ||
        !scan_time(&counts, &ns->mean))
        return false;
    scan->at = at;
    return true;
}

/* Whether the next words tell of a death: Catch2's own report of a signal, or the shell's. */
static bool is_crash_next(struct scan scan)
{
    enum { MOST_LINES = 6 };

    for (int i = 0; i < MOST_LINES && scan_next_line(&scan); i++) {
        double number;

        if (text_starts_with(scan.line, FATAL) || is_crash_message(scan.line))
            return true;
        if (scan_number(&scan, &number))
            break;
    }
    return false;
}

static bool read_table_line(struct console *console, struct error *err)
{
    struct scan *scan = &console->scan;
    struct summary ns = summary_scaled(NULL, 0, 1);
    const char *piece = text_trim(scan->arena, scan->line);

    if (scan_find_last(scan, FAILURE)) {
        const char *message = text_trim(scan->arena, scan->at + strlen(FAILURE));

        if (!begin_benchmark(console, err))
            return false;
        reader_failure(console->reader,
                       arena_strndup(scan->arena, message,
                                     strlen(message) - (text_ends_with(message, ")") ? 1 : 0)));
    } else if (find_counts(scan, &ns)) {
        if (console->is_analysed && is_crash_next(*scan))
            return true;
        if (!begin_benchmark(console, err) ||
            (console->is_analysed &&
             (!read_estimate(scan, "the mean and its bounds", &ns.mean, err) ||
              !read_estimate(scan, "the deviation and its bounds", &ns.stddev, err))))
            return false;
        reader_timing(console->reader, &ns);
    } else if (strlen(scan->line) > console->counts_start && strstr(piece, "   ") &&
               (scan->is_cut || text_ends_with(piece, "s"))) {
        scan->at += console->counts_start;
        return scan_expected(scan, "a sample count, an iteration count and a time", err);
    } else if (text_is_empty(piece)) {
        buf_set_length(&console->name, 0);
    } else {
        add_piece(&console->name, piece);
    }
    return true;
}

/* A section is indented by two, and a scenario's step further, so that the colons line up. */
static bool starts_section(const char *line)
{
    static const char *const steps[] = { "      Given: ", "       When: ", "   And when: ",
                                         "       Then: ", "        And: " };

    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (text_starts_with(line, steps[i]))
            return true;
    return strspn(line, " ") == 2;
}

/* The test case, which may wrap, and below it its sections, indented. */
static struct strings sections_of(struct arena *arena, const struct strings *heading)
{
    struct strings sections = { 0 };
    struct strings words = { 0 };

    for (size_t i = 0; i < heading->count; i++) {
        strings_add(arena, &words, text_trim(arena, heading->items[i]));
        if (i + 1 == heading->count || starts_section(heading->items[i + 1])) {
            strings_add(arena, &sections, strings_join(arena, &words, " "));
            words = (struct strings){ 0 };
        }
    }
    return sections;
}

static bool open_table(struct console *console, struct error *err)
{
    struct scan *scan = &console->scan;

    scan_text(scan, TABLE_START);
    console->counts_start = (size_t)(scan->at - scan->line) + strspn(scan->at, " ");
    console->is_analysed = !strstr(scan->at, "mean");
    console->in_table = true;
    buf_set_length(&console->name, 0);
    while (scan_next_line(scan))
        if (is_rule(scan->line, '-'))
            return true;
    return scan_expected(scan, "the line under the table's heading", err);
}

/* The failure takes the name of the test case and its sections. */
static void read_crash(struct console *console, const char *message)
{
    const char *name = strings_join(console->scan.arena, &console->sections, "/");

    crash_add(console->reader, text_or(name, "Catch2 run"), message);
    console->in_table = console->is_running = false;
}

static bool read_line(struct console *console, struct error *err)
{
    const char *line = console->scan.line;

    if (text_starts_with(line, TABLE_START))
        return open_table(console, err);
    if (text_starts_with(line, FATAL)) {
        read_crash(console, scan_next_line(&console->scan) ? console->scan.line : line);
    } else if ((console->is_running || console->in_table) &&
               console->scan.lines.rest > console->last_totals && is_crash_message(line)) {
        read_crash(console, line);
    } else if (is_rule(line, '-')) {
        console->in_table = false;
        console->between_rules = console->since_rule;
        console->since_rule = (struct strings){ 0 };
    } else if (is_rule(line, '.') && console->between_rules.count) {
        console->sections = sections_of(console->scan.arena, &console->between_rules);
        console->between_rules = (struct strings){ 0 };
    } else if (is_rule(line, '=')) {
        reader_report(console->reader, NULL);
        console->in_table = console->is_running = false;
    } else if (strstr(line, " host application.")) {
        console->is_running = true;
        reader_report(console->reader, NULL);
    } else if (strstr(line, ": FAILED:") || strstr(line, ": warning:") ||
               strstr(line, ": PASSED:")) {
        console->in_table = false;
    } else if (console->in_table) {
        return read_table_line(console, err);
    } else {
        strings_add(console->scan.arena, &console->since_rule, line);
    }
    return true;
}

static bool parse(struct reader *reader, const struct input *in, struct error *err)
{
    struct console console = { .reader = reader, .scan = scan_start(reader->scratch, in->text) };
    bool ok = true;

    console.last_totals = in->text;
    for (const char *at = in->text; (at = strstr(at, "\n=====")); at++)
        console.last_totals = at + 1;
    while (ok && scan_next_line(&console.scan))
        ok = read_line(&console, err);
    buf_release(&console.name);
    return ok && (!console.is_running || scan_expected(&console.scan, "the run's totals", err));
}

const struct format catch2_console_format = {
    .name = "catch2-console",
    .source = "catch2",
    .title = "Catch2 console output",
    .command = "./tests > results.txt 2>&1",
    .recognises_text = recognises,
    .parse_text = parse,
};
