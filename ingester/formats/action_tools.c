#include "ingester/formats/action_tools.h"
#include "base/words.h"

#include <math.h>
#include <string.h>

#include "ingester/formats/action.h"
#include "ingester/formats/go.h"
#include "ingester/formats/jmh.h"
#include "ingester/formats/libtest.h"
#include "ingester/report_json.h"
#include "stats/student.h"

struct entry {
    const struct tool *tool;
    struct map names;
    struct sample_set repetitions;
    const char *whole_line; /* the last Go result whose unit held the rest of its line */
};

struct result {
    const cJSON *object;
    const char *tool;
    const char *name;
    double value;
    const char *unit;
    const char *extra;
};

struct tool {
    const char *name;
    const char *source;
    void (*read)(struct reader *reader, struct entry *entry, const struct result *result);
    enum better better; /* where the unit does not say */
};

/* The number before or after a label in "extra", as in "4 procs" and "threads: 4". */
static int64_t extra_count(struct arena *arena, const char *extra, const char *label,
                           int64_t otherwise)
{
    struct scan scan = scan_start(arena, extra);
    int64_t count = 0;

    while (scan_next_line(&scan))
        if (scan_text(&scan, label) ? scan_count(&scan, &count)
                                    : scan_count(&scan, &count) && scan_text(&scan, label))
            return count;
    return otherwise;
}

/* Other tools' iterations are the calls within one sample. */
static int64_t rounds_of(struct arena *arena, const struct result *result)
{
    int64_t forks = extra_count(arena, result->extra, "forks:", -1);
    int64_t iterations = extra_count(arena, result->extra, "iterations:", 0);

    if (text_equal(result->tool, "jmh"))
        return forks > 1 && iterations < INT64_MAX / forks ? iterations * forks : iterations;
    return extra_count(arena, result->extra,
                       "rounds:", extra_count(arena, result->extra, "samples", 0));
}

/*
 * The standard deviation that "range" gives, as it is written; else NaN. Cargo's range is the
 * distance between extremes, Catch2's has lost its unit, and a script's "±" can mean anything.
 */
static double deviation_of(struct arena *arena, const struct result *result)
{
    const cJSON *range = json_member(result->object, "range");
    struct scan scan = scan_start(arena, text_or(cJSON_GetStringValue(range), ""));
    double n = (double)rounds_of(arena, result);
    double number;

    if (!scan_next_line(&scan))
        return NAN;

    bool is_named = scan_text(&scan, "stddev:");

    if (!(is_named || scan_text(&scan, "±")) || !scan_number(&scan, &number))
        return NAN;
    if (scan_end(&scan))
        return is_named || text_equal(result->tool, "benchmarkdotnet") ? number : NAN;
    /* Its margin is half of Student's 95% interval for the mean. */
    if (text_equal(result->tool, "benchmarkjs") && scan_text(&scan, "%") && n > 1)
        return result->value * number / 100 * sqrt(n) / stats_t_critical(0.025, n - 1);
    return NAN;
}

static void write_summarised(struct reader *reader, const struct result *result,
                             struct measure measure, double stddev)
{
    struct summary summary = { .n = rounds_of(reader->scratch, result), .stddev = stddev };

    reader->rounded_to = measure.rounded_to;
    reader_sampled(reader, measure.metric, measure.value, measure.unit, measure.better, &summary);
    reader->rounded_to = 0;
}

static void write_one(struct reader *reader, const struct result *result, struct measure measure)
{
    action_begin(reader, result->name, result->object);
    write_summarised(reader, result, measure,
                     deviation_of(reader->scratch, result) * unit_lookup(result->unit).scale);
}

static void read_custom(struct reader *reader, struct entry *entry, const struct result *result)
{
    struct measure measure = measure_in("value", result->value, result->unit);

    measure = measure_directed(reader, result->object, measure);
    /* The choice of a custom tool states the direction. */
    if (entry->tool->better != BETTER_NONE)
        measure.better = entry->tool->better;
    write_one(reader, result, measure);
}

static void read_cargo(struct reader *reader, struct entry *entry, const struct result *result)
{
    (void)entry;
    /* The action parsed what libtest printed, with two decimals or with none. */
    double last_digit = result->value == floor(result->value) ? 1 : 0.01;

    write_one(reader, result, libtest_measure(result->value, last_digit, result->unit));
}

static void read_mean(struct reader *reader, struct entry *entry, const struct result *result)
{
    enum unit_kind kind = unit_lookup(result->unit).kind;

    if (kind == UNIT_TIME || kind == UNIT_RATE)
        write_one(reader, result,
                  measure_in(kind == UNIT_TIME ? METRIC_MEAN_NS : METRIC_RATE, result->value,
                             result->unit));
    else
        read_custom(reader, entry, result);
}

/* The value is calls a second, which is one over the mean. The deviation is in seconds. */
static void read_pytest(struct reader *reader, struct entry *entry, const struct result *result)
{
    struct measure rate = measure_in(METRIC_RATE, result->value, result->unit);

    if (!text_equal(rate.unit, "ops/s")) {
        read_mean(reader, entry, result);
        return;
    }
    action_begin(reader, result->name, result->object);
    write_summarised(reader, result, rate, NAN);
    write_summarised(reader, result, measure_in(METRIC_MEAN_NS, NS_PER_SECOND / rate.value, "ns"),
                     NS_PER_SECOND * deviation_of(reader->scratch, result));
}

/* The name is 'METHOD ( {"KEY":"VALUE"} )'. The mode is lost, so a time is taken for an average. */
static void read_jmh(struct reader *reader, struct entry *entry, const struct result *result)
{
    struct arena *arena = reader->scratch;
    const char *opening = strstr(result->name, " ( {");
    const char *method = result->name;
    const cJSON *parameters = NULL;
    struct result renamed = *result;
    struct error ignored = { 0 };

    if (opening && text_ends_with(opening, "} )") &&
        json_parse(arena, opening + strlen(" ( "), strlen(opening) - strlen(" (  )"), &parameters,
                   &ignored))
        method = arena_strndup(arena, method, (size_t)(opening - method));
    else
        parameters = NULL;
    error_clear(&ignored);
    renamed.name = jmh_name(arena, method, parameters,
                            unit_lookup(result->unit).kind == UNIT_RATE ? "thrpt" : "avgt",
                            extra_count(arena, result->extra, "threads:", 1));
    read_mean(reader, entry, &renamed);
}

/* The name is "NAME[ (PACKAGE)][ - UNIT]", and "extra" has the suffix that was taken off it. */
static void read_go(struct reader *reader, struct entry *entry, const struct result *result)
{
    struct arena *arena = reader->scratch;
    const char *dash = strstr(result->name, " - ");
    const char *stem =
        dash ? arena_strndup(arena, result->name, (size_t)(dash - result->name)) : result->name;
    const char *bracket = strstr(stem, " (");
    const char *name = arena_strndup(arena, stem, strcspn(stem, " "));
    int64_t procs = extra_count(arena, result->extra, "procs", 1);
    struct scan pairs =
        scan_start(arena, arena_printf(arena, "%.15g %s", result->value, result->unit));
    struct error unreadable = { 0 };

    if (dash && text_equal(stem, entry->whole_line))
        return;
    entry->whole_line = strpbrk(result->unit, " \t") ? stem : NULL;
    if (procs > 1)
        name = arena_printf(arena, "%s-%lld", name, (long long)procs);
    if (bracket)
        name = go_name(arena, arena_strndup(arena, bracket + 2, strcspn(bracket + 2, ")")), name);
    if (scan_next_line(&pairs) && !go_read_pairs(&pairs, &entry->repetitions, name, &unreadable))
        reader_warn(reader, "part of the unit of \"%s\" is left out: \"%s\"", stem, result->unit);
    error_clear(&unreadable);
}

/* Aggregates are listed like benchmarks. The median stands in where the repetitions are not. */
static void read_google(struct reader *reader, struct entry *entry, const struct result *result)
{
    struct arena *arena = reader->scratch;
    const char *name = result->name;
    const char *suffix = strrchr(name, '_');
    const char *stem = suffix ? arena_strndup(arena, name, (size_t)(suffix - name)) : name;
    struct measure measure = measure_in(METRIC_MEDIAN_NS, result->value, result->unit);

    if (suffix && map_get(&entry->names, arena_printf(arena, "%s_stddev", stem), NULL) &&
        words_contain("_mean|_median|_stddev|_cv", suffix)) {
        if (!text_equal(suffix, "_median") || map_get(&entry->names, stem, NULL))
            return;
        name = stem;
    }
    /* A benchmark that failed or was skipped is listed with a time of 0. */
    if (measure.value > 0 && text_equal(measure.unit, "ns"))
        sample_set_add(&entry->repetitions, sample_set_benchmark(&entry->repetitions, name),
                       measure);
}

static const struct tool *tool_called(const char *name)
{
    static const struct tool tools[] = {
        { "cargo", "libtest", read_cargo, BETTER_LOWER },
        { "go", "go", read_go, BETTER_LOWER },
        { "benchmarkjs", "benchmarkjs", read_mean, BETTER_HIGHER },
        { "pytest", "pytest-benchmark", read_pytest, BETTER_HIGHER },
        { "googlecpp", "google-benchmark", read_google, BETTER_LOWER },
        { "catch2", "catch2", read_mean, BETTER_LOWER },
        { "jmh", "jmh", read_jmh, BETTER_LOWER },
        { "benchmarkdotnet", "benchmarkdotnet", read_mean, BETTER_LOWER },
        { "customBiggerIsBetter", ACTION_SOURCE, read_custom, BETTER_HIGHER },
        { "customSmallerIsBetter", ACTION_SOURCE, read_custom, BETTER_LOWER },
        { NULL, ACTION_SOURCE, read_custom, BETTER_NONE },
    };
    const struct tool *tool = tools;

    while (tool->name && !text_equal(tool->name, name))
        tool++;
    return tool;
}

static bool read_result(struct reader *reader, const cJSON *object, const char *name, void *context,
                        struct error *err)
{
    struct entry *entry = context;
    struct result result = { .object = object,
                             .tool = entry->tool->name,
                             .name = name,
                             .unit = text_or(json_string(object, "unit"), ""),
                             .extra = text_or(json_string(object, "extra"), "") };
    const cJSON *value = json_member(object, "value");

    /* JavaScript writes NaN as null, and leaves out what is undefined. */
    if (!value || cJSON_IsNull(value) || text_equal(value->valuestring, "NaN"))
        return true;
    if (!action_value(reader, name, object, &result.value, err))
        return false;

    size_t known = entry->repetitions.count;

    entry->tool->read(reader, entry, &result);
    if (entry->repetitions.count > known)
        entry->repetitions.benchmarks[known].detail =
            arena_copy(reader->scratch, &result, 1, sizeof result);
    return true;
}

bool action_read_results(struct reader *reader, const char *tool, const cJSON *results,
                         struct error *err)
{
    struct entry entry = { .tool = tool_called(tool), .repetitions.arena = reader->scratch };

    reader->source = entry.tool->source;
    JSON_EACH (result, results)
        map_put(reader->scratch, &entry.names, text_or(json_string(result, "name"), ""), 0);
    if (!read_benchmarks(reader, results, "name", read_result, &entry, err))
        return false;
    for (size_t i = 0; i < entry.repetitions.count; i++) {
        const struct result *first = entry.repetitions.benchmarks[i].detail;

        action_begin(reader, entry.repetitions.benchmarks[i].name, first->object);
        sample_set_write(reader, &entry.repetitions.benchmarks[i]);
    }
    return true;
}
