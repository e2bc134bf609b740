/* A result file of airspeed velocity, in versions 1 and 2. */
#include "ingester/formats/asv.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/number.h"
#include "ingester/format.h"
#include "ingester/report_json.h"

/* The end of the year 9999, in the milliseconds that dates are given in. */
#define LATEST_DATE INT64_C(253402300799999)

/* Each list has an item for each combination of parameters; these point at the current one. */
struct columns {
    const cJSON *result;
    const cJSON *samples;
    const cJSON *repeat;
    const cJSON *stats; /* version 1 has objects here, in place of a column for each figure */
};

struct benchmark {
    const char *name;
    const cJSON *described; /* in the index; may be NULL */
    const cJSON *parameters;
    const char *metric;
    const char *unit;
};

bool asv_is_results(const cJSON *document)
{
    return json_string(document, "commit_hash") &&
           (json_string(json_object(document, "params"), "machine") ||
            json_member(document, "env_name") || json_member(document, "result_columns"));
}

static const cJSON *column(const cJSON *document, const cJSON *entry, const char *name)
{
    const cJSON *cell = json_first(entry);

    if (!json_member(document, "result_columns"))
        return cJSON_IsObject(entry)        ? json_member(entry, name)
               : text_equal(name, "result") ? entry
                                            : NULL;
    JSON_EACH (heading, json_array(document, "result_columns")) {
        if (!cell || text_equal(cJSON_GetStringValue(heading), name))
            return cell;
        cell = cell->next;
    }
    return NULL;
}

/* asv finds benchmarks by these beginnings, as "time_sum" or "TimeSum". */
static bool is_of_kind(const struct benchmark *benchmark, const char *type, const char *pattern)
{
    const char *stated = json_string(benchmark->described, "type");
    const char *dot = strrchr(benchmark->name, '.');

    return stated ? text_equal(stated, type)
                  : strncasecmp(dot ? dot + 1 : benchmark->name, pattern, strlen(pattern)) == 0;
}

static void choose_metric(struct benchmark *benchmark, bool has_statistics)
{
    benchmark->unit = "bytes";
    if (is_of_kind(benchmark, "peakmemory", "peakmem")) {
        benchmark->metric = "peak_memory_bytes";
    } else if (is_of_kind(benchmark, "memory", "mem")) {
        benchmark->metric = "memory_bytes";
    } else if (is_of_kind(benchmark, "time", "time") || has_statistics) {
        benchmark->metric = METRIC_MEDIAN_NS;
        benchmark->unit = "seconds";
    } else {
        benchmark->metric = "value";
        benchmark->unit = json_string(benchmark->described, "unit");
    }
}

/* The repr() of an object holds its address, which differs from run to run. */
static const char *without_address(struct arena *arena, const char *text)
{
    struct buf kept = { 0 };

    for (const char *at; (at = strstr(text, " at 0x"));) {
        const char *end = at + strlen(" at 0x");

        end += strspn(end, "0123456789abcdefABCDEF");
        buf_printf(&kept, "%.*s", (int)((*end == '>' ? at : end) - text), text);
        text = end;
    }
    buf_add(&kept, text);
    return buf_finish(&kept, arena);
}

/* The combination at `place`, where the last parameter changes fastest. */
static struct strings arguments_at(struct arena *arena, const cJSON *parameters, size_t place,
                                   size_t combinations)
{
    struct strings arguments = { 0 };

    JSON_EACH (choices, parameters) {
        combinations /= (size_t)cJSON_GetArraySize(choices);

        const cJSON *choice = cJSON_GetArrayItem(choices, (int)(place / combinations));

        strings_add(arena, &arguments,
                    cJSON_IsString(choice) ? without_address(arena, choice->valuestring)
                                           : json_text(arena, choice));
        place %= combinations;
    }
    return arguments;
}

static void begin(struct reader *reader, const struct benchmark *benchmark,
                  const struct strings *arguments)
{
    const cJSON *name = json_first(json_array(benchmark->described, "param_names"));

    reader_begin(reader, arguments->count
                             ? arena_printf(reader->scratch, "%s(%s)", benchmark->name,
                                            strings_join(reader->scratch, arguments, ", "))
                             : benchmark->name);
    for (size_t i = 0; i < arguments->count && cJSON_IsString(name); i++, name = name->next)
        reader_parameter(reader, name->valuestring, arguments->items[i]);
}

static bool read_value(struct reader *reader, const struct benchmark *benchmark,
                       const struct columns *at, struct error *err)
{
    struct numbers samples = { 0 };

    if (!at->result || cJSON_IsNull(at->result)) {
        reader_failure(reader, "the benchmark failed or timed out, or the project did not build");
        return true;
    }
    if (!cJSON_IsNumber(at->result))
        return error_set(err, ERROR_INPUT, "a result is not a number");
    if (!isfinite(at->result->valuedouble)) {
        measure_skip(reader, NULL);
        return true;
    }

    struct measure measure =
        measure_in(benchmark->metric, at->result->valuedouble, benchmark->unit);

    if (!text_equal(measure.metric, METRIC_MEDIAN_NS)) {
        /* asv itself takes any rise for a regression. */
        measure.better = measure.better == BETTER_NONE ? BETTER_LOWER : measure.better;
        measure_write(reader, text_equal(measure.metric, "value")
                                  ? measure_directed(reader, NULL, measure)
                                  : measure);
        return true;
    }
    if (cJSON_IsArray(at->samples) &&
        !json_need_item_numbers(reader->scratch, at->samples, &samples, err))
        return false;

    struct summary ns = summary_scaled(samples.values, samples.count, NS_PER_SECOND);
    double repeat =
        at->repeat ? cJSON_GetNumberValue(at->repeat) : json_number(at->stats, "repeat");

    ns.median = measure.value;
    if (samples.count == 0 && repeat >= 1 && repeat < INT32_MAX)
        ns.n = (int64_t)repeat;
    reader_timing(reader, &ns);
    return true;
}

static const cJSON *first_or_only(const cJSON *cell)
{
    return cJSON_IsArray(cell) ? cell->child : cell;
}

static const cJSON *next_of(const cJSON *item)
{
    return item ? item->next : NULL;
}

static bool read_benchmark(struct reader *reader, const cJSON *document, const cJSON *entry,
                           const cJSON *index, struct error *err)
{
    struct benchmark benchmark = { .name = entry->string,
                                   .described = json_object(index, entry->string),
                                   .parameters = column(document, entry, "params") };
    const cJSON *results = column(document, entry, "result");
    struct columns at = { first_or_only(results), json_first(column(document, entry, "samples")),
                          json_first(column(document, entry, "stats_repeat")),
                          first_or_only(column(document, entry, "stats")) };
    bool has_all_failed = !results || cJSON_IsNull(results);
    size_t count = 1;

    JSON_EACH (choices, benchmark.parameters) {
        count *= (size_t)cJSON_GetArraySize(choices);
        if (count > UPLOAD_ROW_LIMIT / 100)
            return error_set(err, ERROR_INPUT, "it has over %d combinations of parameters",
                             UPLOAD_ROW_LIMIT / 100);
    }
    if (!has_all_failed &&
        count != (cJSON_IsArray(results) ? (size_t)cJSON_GetArraySize(results) : 1))
        return error_set(err, ERROR_INPUT,
                         "it does not have one result for each of its %zu "
                         "combinations of parameters",
                         count);
    choose_metric(&benchmark, at.repeat || cJSON_IsObject(at.stats));
    reader->benchmark_version =
        text_or(cJSON_GetStringValue(column(document, entry, "version")),
                json_string(json_object(document, "benchmark_version"), entry->string));
    for (size_t i = 0; i < count; i++) {
        struct strings arguments = arguments_at(reader->scratch, benchmark.parameters, i, count);

        begin(reader, &benchmark, &arguments);
        if (!read_value(reader, &benchmark, &at, err))
            return false;
        at = (struct columns){ has_all_failed ? NULL : next_of(at.result), next_of(at.samples),
                               next_of(at.repeat), next_of(at.stats) };
    }
    return true;
}

static void add_settings(struct arena *arena, struct strings *parts, const cJSON *settings)
{
    struct strings own = { 0 };

    JSON_EACH (setting, settings)
        if (cJSON_IsString(setting))
            strings_add(arena, &own,
                        arena_printf(arena, "%s%s", setting->string, setting->valuestring));
    strings_sort(&own);
    for (size_t i = 0; i < own.count; i++)
        strings_add(arena, parts, own.items[i]);
}

/* As asv names the environment, but without its manager or an interpreter's path. */
static const char *runtime_of(struct arena *arena, const cJSON *document)
{
    const char *python = text_or(json_string(json_object(document, "params"), "python"),
                                 text_or(json_string(document, "python"), ""));
    struct strings parts = { 0 };

    strings_add(arena, &parts,
                strpbrk(python, "/\\")           ? "python"
                : text_starts_with(python, "py") ? python
                                                 : arena_printf(arena, "py%s", python));
    add_settings(arena, &parts, json_object(document, "requirements"));
    add_settings(arena, &parts, json_object(document, "env_vars"));
    return strings_join(arena, &parts, "-");
}

static void read_machine(struct reader *reader, const cJSON *machine)
{
    int64_t cores = json_integer(machine, "num_cpu", 0);

    if (!cores && !integer_parse(text_or(json_string(machine, "num_cpu"), ""), &cores))
        cores = 0;
    reader->host = (struct host){ .cpu_model = json_string(machine, "cpu"),
                                  .cpu_logical_cores = cores > 0 ? cores : 0,
                                  .os_version = json_string(machine, "os") };
    reader_system(reader, json_string(machine, "os"), json_string(machine, "arch"));
}

bool asv_read_results(struct reader *reader, const cJSON *document, const cJSON *index,
                      struct error *err)
{
    int64_t date = json_integer(document, "date", 0);
    const cJSON *results = NULL;

    if (json_integer(document, "version", 1) > 2)
        return error_set(err, ERROR_INPUT, "only versions 1 and 2 of asv's results are known");
    if (!json_need_string(document, "commit_hash", &reader->run.sha, err) ||
        !json_need_object(document, "results", &results, err))
        return false;
    if (date <= 0 || date > LATEST_DATE)
        return error_set(err, ERROR_INPUT, "field \"date\" is not a time in milliseconds");
    /* A history is often measured newest first, so its runs take their commits' dates. */
    if (reader->run.run_id) {
        reader->run.run_at = date * 1000;
        reader_commit(reader,
                      &(struct commit){ .sha = reader->run.sha, .committed_at = date * 1000 });
    }
    read_machine(reader, json_object(document, "params"));
    reader->runtime = runtime_of(reader->scratch, document);
    JSON_EACH (entry, results)
        if (!read_benchmark(reader, document, entry, index, err))
            return error_wrap(err, "benchmark \"%s\"", entry->string);
    return true;
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    const char *index = reader_sibling(reader, "../" ASV_INDEX);

    return asv_read_results(reader, document, index ? peek_json(reader->scratch, index) : NULL,
                            err);
}

const struct format asv_format = {
    .name = "asv",
    .source = ASV_SOURCE,
    .title = "an asv result file",
    .command = "asv run --record-samples HEAD^!",
    .recognises_json = asv_is_results,
    .parse_json = parse,
};
