#include "ingester/formats/action_tools.h"
#include "base/words.h"

#include <math.h>
#include <string.h>

#include "ingester/formats/action.h"
#include "ingester/formats/go.h"
#include "ingester/formats/jmh.h"
#include "ingester/formats/libtest.h"
#include "ingester/report_json.h"

struct entry {
    const struct tool *tool;
    struct map names;
    struct sample_set repetitions;
    const char *whole_line; /* the last Go result whose unit held the rest of its line */
};

struct result {
    const cJSON *object;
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

static void write_one(struct reader *reader, const struct result *result, struct measure measure)
{
    action_begin(reader, result->name, result->object);
    measure_write(reader, measure);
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

/* The value is calls a second, which pytest-benchmark defines as one over the mean. */
static void read_pytest(struct reader *reader, struct entry *entry, const struct result *result)
{
    struct measure rate = measure_in(METRIC_RATE, result->value, result->unit);

    read_mean(reader, entry, result);
    if (text_equal(rate.unit, "ops/s"))
        measure_time(reader, METRIC_MEAN_NS, NS_PER_SECOND / rate.value);
}

/* The number before or after a label in "extra", as in "4 procs" and "threads: 4"; else 1. */
static int64_t extra_count(struct arena *arena, const char *extra, const char *label)
{
    struct scan scan = scan_start(arena, extra);
    int64_t count = 0;

    while (scan_next_line(&scan))
        if (scan_text(&scan, label) ? scan_count(&scan, &count)
                                    : scan_count(&scan, &count) && scan_text(&scan, label))
            return count;
    return 1;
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
                            extra_count(arena, result->extra, "threads:"));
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
    int64_t procs = extra_count(arena, result->extra, "procs");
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
                             .name = name,
                             .unit = text_or(json_string(object, "unit"), ""),
                             .extra = text_or(json_string(object, "extra"), "") };
    const cJSON *value = json_member(object, "value");

    /* JavaScript writes NaN as null, and leaves out what is undefined. */
    if (!value || cJSON_IsNull(value) || text_equal(value->valuestring, "NaN"))
        return true;
    if (!action_value(reader, name, object, &result.value, err))
        return false;
    entry->tool->read(reader, entry, &result);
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
        reader_begin(reader, entry.repetitions.benchmarks[i].name);
        sample_set_write(reader, &entry.repetitions.benchmarks[i]);
    }
    return true;
}
