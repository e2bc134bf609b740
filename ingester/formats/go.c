/* What `go test -bench` prints: "BenchmarkName-8  1000  123 ns/op  16 B/op", a sample a line. */
#include "ingester/formats/go.h"

#include <string.h>

#include "base/words.h"
#include "ingester/crash.h"
#include "ingester/format.h"

#define PREFIX "Benchmark"
#define PANIC "panic: "
#define DIGITS "0123456789"

/* What the lines "pkg:", "goos:", "goarch:" and "cpu:" have said. */
struct setting {
    const char *package;
    const char *os;
    const char *arch;
    const char *cpu;
};

struct failure {
    const char *name;
    const char *message;
};

struct go_output {
    struct scan scan;
    struct sample_set samples;
    struct setting setting;
    const char *started;  /* a name whose numbers will follow the benchmark's own prints */
    size_t numbers_line;  /* where they are, if that has been found out */
    bool has_tabs;        /* the results still have those that Go printed */
    const char *panic;    /* or another sign of a crash */
    const char *panicked; /* the benchmark in the panic's stack */
    const char *procs; /* the "-8" that every result so far ends with, else ""; NULL before any */
    bool in_package;   /* its header has come, and its closing line has not */
    /* A package's first benchmark can fail before "pkg:", so these wait for its closing line. */
    struct failure *failures;
    size_t failure_count;
};

const char *go_name(struct arena *arena, const char *package, const char *name)
{
    return text_is_empty(package) ? name : arena_printf(arena, "%s.%s", package, name);
}

/* benchstat spells the time "sec/op". Beside "ns/op" that is a figure of the benchmark's own. */
static struct measure measure_of(struct arena *arena, double value, const char *unit, bool has_ns)
{
    static const char *const known[][2] = {
        { "ns/op", METRIC_MEDIAN_NS },
        { "B/op", METRIC_ALLOCATED_BYTES },
        { "MB/s", "bytes_per_second" },
    };

    if (text_equal(unit, "sec/op") && !has_ns)
        return measure_in(METRIC_MEDIAN_NS, value, unit);
    if (text_equal(unit, "allocs/op"))
        return measure_in("allocations", value, "allocs");
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (text_equal(unit, known[i][0]))
            return measure_in(known[i][1], value, unit);
    return measure_counter(arena, unit, value, unit);
}

bool go_read_pairs(struct scan *scan, struct sample_set *set, const char *name, struct error *err)
{
    struct sampled_benchmark *benchmark = sample_set_benchmark(set, name);
    bool has_ns = strstr(scan->at, " ns/op");

    do {
        const char *unit = NULL;
        double value = 0;
        bool is_finite =
            !scan_text(scan, "NaN") && !scan_text(scan, "+Inf") && !scan_text(scan, "-Inf");

        if (is_finite && (!scan_number(scan, &value) || !strchr(" \t", *scan->at)))
            return scan_expected(scan, "a number", err);
        if (!scan_word(scan, &unit))
            return scan_expected(scan, "a unit", err);

        struct measure measure = measure_of(set->arena, value, unit, has_ns);

        /* Allocations are counted, and the first of them is a change. */
        if (!words_contain("B/op|allocs/op", unit))
            measure.rounded_to = scan->last_digit * measure_of(set->arena, 1, unit, has_ns).value;
        if (is_finite)
            sample_set_add(set, benchmark, measure);
    } while (!scan_end(scan));
    return true;
}

/* Go's own rule, which leaves out words such as "Benchmarking". */
static bool starts_with_name(const char *line)
{
    const char *rest = text_after(line, PREFIX);

    return rest && !(*rest >= 'a' && *rest <= 'z');
}

/* Whether an iteration count and a value come next. */
static bool has_numbers(struct scan scan)
{
    int64_t iterations = 0;
    double value = 0;

    return scan_count(&scan, &iterations) && scan_number(&scan, &value) && !scan_end(&scan);
}

static bool has_known_unit(const char *text)
{
    return strstr(text, " ns/op") || strstr(text, " B/op") || strstr(text, " allocs/op");
}

/* What a benchmark prints without a newline comes before its name. Indented lines are logs. */
static bool find_name(struct scan *scan)
{
    const char *end = strchr(scan->line, '\t');

    if (starts_with_name(scan->line))
        return true;
    if (!end || strchr(" \t", scan->line[0]))
        return false;
    while (end[-1] == ' ')
        end--;

    const char *name = end;

    while (name > scan->line && name[-1] != ' ')
        name--;
    name = strstr(name, PREFIX);
    if (!name || name >= end || !starts_with_name(name))
        return false;
    scan->at = name;
    return true;
}

/* It also comes before the iteration count, which a tab follows. */
static bool find_numbers(struct scan *scan)
{
    struct scan numbers = *scan;

    if (has_numbers(*scan))
        return true;
    for (const char *tab = scan->at; (tab = strchr(tab, '\t')); tab++) {
        for (numbers.at = tab; numbers.at > scan->at && strchr(DIGITS, numbers.at[-1]);)
            numbers.at--;
        if (numbers.at < tab && has_numbers(numbers)) {
            bool is_result = has_known_unit(tab);

            scan->at = is_result ? numbers.at : scan->at;
            return is_result;
        }
    }
    return false;
}

/* How much the rest of the line looks like Go's own layout, "%8d\t%10.0f unit"; 0 without numbers.
 */
enum { LIKE_KNOWN_UNIT = 1, LIKE_NUMBERS = 2, LIKE_TABBED = 4, LIKE_PADDED = 6 };

static int likeness(struct scan scan)
{
    if (!find_numbers(&scan))
        return 0;

    const char *after_count = scan.at + strspn(scan.at, " \t");

    after_count += strspn(after_count, DIGITS);
    after_count += strspn(after_count, " ");

    int layout = *after_count != '\t'    ? LIKE_NUMBERS
                 : after_count[1] == ' ' ? LIKE_PADDED
                                         : LIKE_TABBED;

    return layout + (has_known_unit(scan.at) ? LIKE_KNOWN_UNIT : 0);
}

static bool ends_benchmark(struct scan scan)
{
    return strstr(scan.line, "--- ") || text_starts_with(scan.line, "PASS") ||
           text_starts_with(scan.line, "FAIL") || text_starts_with(scan.line, "goos: ") ||
           (find_name(&scan) && (strchr(scan.at, '\t') || has_known_unit(scan.at)));
}

/*
 * A benchmark's own prints come between its name and its numbers, and may be numbers too. So the
 * result is the line before the next benchmark that looks most like one; 0 if none does.
 */
static size_t find_numbers_line(struct scan scan, bool has_tabs)
{
    int best = likeness(scan);
    size_t line = best ? scan.number : 0;
    int enough = LIKE_KNOWN_UNIT + (has_tabs ? LIKE_TABBED : LIKE_NUMBERS);

    while (best < enough && scan_next_line(&scan) && !ends_benchmark(scan) &&
           (has_tabs || !starts_with_name(scan.line))) {
        int like = likeness(scan);

        if (like > best && like > LIKE_NUMBERS) {
            best = like;
            line = scan.number;
        }
    }
    return line;
}

static bool has_tabbed_result(const char *text)
{
    for (const char *at = text; (at = strstr(at, PREFIX));) {
        at += strcspn(at, " \t\n");
        if (at[strspn(at, " ")] == '\t')
            return true;
    }
    return false;
}

static bool recognises(const struct input *in)
{
    struct arena arena = { 0 };
    struct scan scan = scan_start(&arena, in->text);
    const char *name = NULL;
    bool found = false;

    if (!strstr(in->text, PREFIX) && !strstr(in->text, "goos: "))
        return false;
    while (!found && scan_next_line(&scan)) {
        found = text_starts_with(scan.line, "goos: ") ||
                text_starts_with(scan.line, "--- FAIL: " PREFIX) ||
                (starts_with_name(scan.line) && scan_word(&scan, &name) &&
                 (has_numbers(scan) || has_known_unit(scan.at)));
    }
    arena_release(&arena);
    return found;
}

static const char *procs_of(const char *name)
{
    const char *dash = strrchr(name, '-');

    return dash && dash[1] && strspn(dash + 1, DIGITS) == strlen(dash + 1) ? dash : "";
}

static struct sampled_benchmark *benchmark_called(struct go_output *go, const char *name)
{
    struct arena *arena = go->samples.arena;
    struct sampled_benchmark *benchmark = sample_set_benchmark(&go->samples, name);

    if (!benchmark->detail)
        benchmark->detail = arena_copy(arena, &go->setting, 1, sizeof(go->setting));
    return benchmark;
}

static bool read_result(struct go_output *go, const char *name, struct error *err)
{
    const char *full_name = go_name(go->samples.arena, go->setting.package, name);
    const char *line = go->scan.line;
    int64_t iterations = 0;

    if (!scan_count(&go->scan, &iterations))
        return scan_expected(&go->scan, "an iteration count", err);
    go->started = go->panic = go->panicked = NULL;
    go->procs = !go->procs || text_equal(go->procs, procs_of(name)) ? procs_of(name) : "";
    benchmark_called(go, full_name);
    if (!go_read_pairs(&go->scan, &go->samples, full_name, err))
        return false;
    if (go->scan.is_cut && !text_ends_with(line, "/op") && !text_ends_with(line, "/s"))
        return scan_expected(&go->scan, "the rest of the result", err);
    return true;
}

static bool read_named_line(struct go_output *go, struct error *err)
{
    struct scan *scan = &go->scan;
    const char *name = NULL;

    scan_word(scan, &name);
    /* A tab, or spaces in its place, follows a name unless -v is only announcing it. */
    size_t gap = strspn(scan->at, " ");
    bool awaits_numbers = scan->at[gap] == '\t' || (gap > 1 && scan->at[gap] && procs_of(name)[0]);

    if (go->has_tabs && !strchr(scan->at, '\t') && !has_known_unit(scan->at) && !scan->is_cut)
        return true;
    go->numbers_line = awaits_numbers ? find_numbers_line(*scan, go->has_tabs) : 0;
    if (go->numbers_line <= scan->number && (find_numbers(scan) || has_known_unit(scan->at)))
        return read_result(go, name, err);
    if (go->started && awaits_numbers)
        return scan_expected(
            scan, arena_printf(scan->arena, "the numbers of \"%s\" first", go->started), err);
    if (awaits_numbers)
        go->started = name;
    else if (!scan_end(scan) && strchr(DIGITS, *scan->at))
        return read_result(go, name, err);
    return true;
}

static void add_failure(struct go_output *go, const char *name, const char *message)
{
    struct arena *arena = go->samples.arena;
    bool is_parent = go->failure_count && text_starts_with(go->failures[go->failure_count - 1].name,
                                                           arena_printf(arena, "%s/", name));

    if (!is_parent)
        *ARENA_PUSH(arena, go->failures, go->failure_count) = (struct failure){ name, message };
    go->started = NULL;
}

/* The message is the log line below, or under -v the one above. */
static void read_failure(struct go_output *go, const char *previous)
{
    struct scan below = go->scan;
    const char *name = NULL;
    const char *log = scan_next_line(&below) && below.line[0] == ' ' ? below.line : previous;

    scan_word(&go->scan, &name);
    if (starts_with_name(name))
        add_failure(go, name,
                    log[0] == ' ' ? text_trim(go->samples.arena, log) : "the benchmark failed");
}

static void close_package(struct go_output *go, const char *package, const char *failure)
{
    struct arena *arena = go->samples.arena;
    const char *stopped = text_or(go->started, go->panicked);
    bool has_nameless_panic = !stopped && text_after(go->panic, PANIC);

    if (failure && stopped)
        add_failure(go, stopped, text_or(go->panic, failure));
    for (size_t i = 0; i < go->failure_count; i++) {
        const char *name = go->failures[i].name;

        /* A failure is printed without the suffix that its results would have had. */
        if (go->procs && !text_ends_with(name, go->procs))
            name = arena_printf(arena, "%s%s", name, go->procs);
        benchmark_called(go, go_name(arena, package, name))->failure = go->failures[i].message;
    }
    if (failure && (go->failure_count == 0 || has_nameless_panic))
        benchmark_called(go, text_or(package, "go test"))->failure = text_or(go->panic, failure);
    go->failures = NULL;
    go->failure_count = 0;
    go->panic = go->panicked = NULL;
    go->in_package = false;
}

static bool read_setting(struct go_output *go, const char *key, const char **value)
{
    const char *rest = text_after(go->scan.line, key);

    if (rest)
        *value = text_trim(go->samples.arena, rest);
    return rest != NULL;
}

/* "PASS", and "ok PACKAGE" or "FAIL PACKAGE". Tabs may have become spaces on the way. */
static void read_closing(struct go_output *go)
{
    const char *outcome = NULL;
    const char *package = NULL;

    if (go->scan.line[0] == ' ' || !scan_word(&go->scan, &outcome))
        return;

    bool failed = text_equal(outcome, "FAIL");

    if (!failed && !text_equal(outcome, "ok") && !text_equal(outcome, "PASS"))
        return;
    go->in_package = false;
    if (!scan_word(&go->scan, &package) || scan_end(&go->scan))
        return;
    if (scan_text(&go->scan, "[") && failed)
        close_package(go, package, "the package could not be built");
    else if (strchr(DIGITS, *go->scan.at))
        close_package(go, package, failed ? "the package's tests failed" : NULL);
}

/* It may follow the name of the benchmark that was running. */
static const char *crash_in(const char *line)
{
    const char *tab = starts_with_name(line) ? strchr(line, '\t') : NULL;
    const char *message = tab ? tab + 1 : line;

    return is_crash_message(message) ? message : NULL;
}

/* A test binary that is run by itself has no "FAIL PACKAGE" line to end it. */
static void close_if_crashed(struct go_output *go)
{
    if (go->panic && (go->in_package || go->started || go->panicked))
        close_package(go, go->setting.package, go->panic);
}

/* A frame of the stack reads "PACKAGE.BenchmarkName(0x...)". */
static void watch_for_panic(struct go_output *go)
{
    const char *line = go->scan.line;
    const char *frame = go->panic ? strstr(line, "." PREFIX) : NULL;

    if (!go->panic)
        go->panic = strstr(line, PANIC) ? strstr(line, PANIC) : crash_in(line);
    else if (!go->panicked && frame && !strchr(" \t", line[0]) && starts_with_name(frame + 1) &&
             strstr(frame, "(0x"))
        go->panicked = arena_strndup(go->samples.arena, frame + 1, strcspn(frame + 1, ".("));
}

static bool read_line(struct go_output *go, const char *previous, struct error *err)
{
    struct scan *scan = &go->scan;

    if (text_starts_with(scan->line, "goos: "))
        close_if_crashed(go);
    watch_for_panic(go);
    if (read_setting(go, "goos: ", &go->setting.os) ||
        read_setting(go, "goarch: ", &go->setting.arch) ||
        read_setting(go, "cpu: ", &go->setting.cpu))
        return true;
    if (read_setting(go, "pkg: ", &go->setting.package)) {
        go->in_package = true;
    } else if (scan_find_last(scan, "--- FAIL: ")) {
        scan_text(scan, "--- FAIL: ");
        read_failure(go, previous);
    } else if (strstr(scan->line, "--- SKIP: ")) {
        go->started = NULL;
    } else if (find_name(scan)) {
        return read_named_line(go, err);
    } else if (go->started && scan->number == go->numbers_line && find_numbers(scan)) {
        return read_result(go, go->started, err);
    } else if (!go->started && has_numbers(*scan) && has_known_unit(scan->line) &&
               (!go->has_tabs || strchr(scan->line, '\t'))) {
        return scan_expected(scan, "a benchmark's name before its numbers", err);
    } else {
        read_closing(go);
    }
    return true;
}

static void write_benchmarks(struct reader *reader, const struct sample_set *set)
{
    for (size_t i = 0; i < set->count; i++) {
        const struct setting *setting = set->benchmarks[i].detail;

        reader_system(reader, setting->os, setting->arch);
        reader->host.cpu_model = setting->cpu;
        reader_begin(reader, set->benchmarks[i].name);
        sample_set_write(reader, &set->benchmarks[i]);
    }
}

bool go_read(struct reader *reader, const char *text, const char *package, struct error *err)
{
    struct go_output go = { .scan = scan_start(reader->scratch, text),
                            .samples.arena = reader->scratch,
                            .setting.package = package,
                            .has_tabs = has_tabbed_result(text) };

    for (const char *previous = ""; scan_next_line(&go.scan); previous = go.scan.line)
        if (!read_line(&go, previous, err))
            return false;
    close_if_crashed(&go);
    if (go.started)
        return scan_expected(
            &go.scan, arena_printf(reader->scratch, "the numbers of \"%s\"", go.started), err);
    if (go.in_package && go.scan.is_cut && !has_known_unit(go.scan.line))
        return scan_expected(&go.scan, "\"PASS\" or \"FAIL\"", err);
    if (go.in_package)
        reader_warn(reader,
                    "package \"%s\" ends without \"PASS\" or \"FAIL\", so results may be missing",
                    go.setting.package);
    close_package(&go, go.setting.package, NULL);
    write_benchmarks(reader, &go.samples);
    return true;
}

static bool parse(struct reader *reader, const struct input *in, struct error *err)
{
    return go_read(reader, in->text, NULL, err);
}

const struct format go_format = {
    .name = "go",
    .source = "go",
    .title = "Go benchmark output",
    .command = "go test -run '^$' -bench . -benchmem -count 10 ./... > results.txt 2>&1",
    .recognises_text = recognises,
    .parse_text = parse,
};
