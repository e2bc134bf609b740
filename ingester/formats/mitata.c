/* mitata's JSON, of 1.x and of 0.1.x. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/map.h"
#include "base/utf8.h"
#include "ingester/format.h"
#include "ingester/formats/mitata_printed.h"

/* An argument may be the benchmark's whole input, which is too long for a name. */
enum { LONGEST_ARGUMENT = 100, SHOWN_OF_ARGUMENT = 40 };

static bool recognises(const cJSON *document)
{
    const cJSON *benchmarks = json_array(document, "benchmarks");
    const cJSON *first = json_first(benchmarks);
    const cJSON *run = json_first(json_array(first, "runs"));

    return json_member(json_first(json_array(document, "layout")), "types") ||
           json_member(json_object(document, "context"), "noop") ||
           (json_member(first, "alias") && json_array(first, "runs")) ||
           json_member(json_object(run, "stats"), "avg") ||
           (json_member(run, "name") && json_object(run, "args")) ||
           (json_member(first, "time") && json_member(first, "warmup")) ||
           (benchmarks && (!first || json_object(first, "stats") || json_member(first, "error")) &&
            json_member(document, "cpu") && json_string(document, "runtime"));
}

/* Whatever was thrown. A stack is left out, since it holds the machine's paths. */
static const char *failure_message(struct arena *arena, const cJSON *error)
{
    if (cJSON_IsString(error))
        return text_is_empty(error->valuestring) ? NULL : error->valuestring;
    if (json_member(error, "message") || json_member(error, "stack"))
        return text_is_empty(json_string(error, "message")) ? NULL : json_string(error, "message");
    return cJSON_IsObject(error) && !error->child ? NULL : json_text(arena, error);
}

static void add_counters(struct reader *reader, const char *prefix, const cJSON *counters)
{
    JSON_EACH (counter, counters) {
        if (!cJSON_IsObject(counter))
            continue;

        const char *metric = arena_printf(reader->scratch, "%s%s", prefix,
                                          counter->string + strspn(counter->string, "_"));

        reader_metric(reader, metric, json_number(counter, "avg"), "count", BETTER_LOWER);
        add_counters(reader, arena_printf(reader->scratch, "%s_", metric), counter);
    }
}

static void add_figures(struct reader *reader, const cJSON *stats, const struct summary *summary)
{
    static const char *const tails[][2] = { { "min", "min_ns" },  { "max", "max_ns" },
                                            { "p25", "p25_ns" },  { "p75", "p75_ns" },
                                            { "p99", "p99_ns" },  { "p995", "p995_ns" },
                                            { "p999", "p999_ns" } };
    double p50 = json_number(stats, "p50");

    reader_sampled(reader, METRIC_MEDIAN_NS, isnan(p50) ? summary->median : p50, "ns", BETTER_LOWER,
                   summary);
    reader_sampled(reader, "avg_ns", summary->mean, "ns", BETTER_LOWER, summary);
    reader_metric(reader, "stddev_ns", summary->stddev, "ns", BETTER_LOWER);
    for (size_t i = 0; i < COUNT_OF(tails); i++)
        reader_metric(reader, tails[i][1], json_number(stats, tails[i][0]), "ns", BETTER_LOWER);
    /* An estimate of the heap's growth, too rough to be gated as allocated_bytes is. */
    reader_metric(reader, "heap_bytes", json_number(json_object(stats, "heap"), "avg"), "bytes",
                  BETTER_LOWER);
    reader_metric(reader, "gc_ns", json_number(json_object(stats, "gc"), "avg"), "ns",
                  BETTER_LOWER);
    add_counters(reader, "", json_object(stats, "counters"));
}

/* Samples can number millions, so each result's are released before the next is read. */
static bool read_stats(struct reader *reader, const cJSON *stats, struct error *err)
{
    struct arena scratch = { 0 };
    struct numbers samples;
    double mean = json_number(stats, "avg");
    bool ok = json_need_numbers(&scratch, stats, "samples", &samples, err) &&
              (samples.count || !isnan(json_number(stats, "p50")) ||
               json_need_number(stats, "avg", &mean, err));

    if (ok) {
        struct summary summary =
            summary_of((struct samples){ .values = samples.values, .count = samples.count });

        summary.mean = isnan(mean) ? summary.mean : mean;
        summary.n = json_integer(stats, "n", summary.n);
        add_figures(reader, stats, &summary);
        if (samples.count)
            json_put_bool(reader->meta, "samples_sorted", true);
        if (samples.count && json_number(stats, "ticks") > 0)
            json_put_number(reader->meta, "batch_size",
                            round(json_number(stats, "ticks") / (double)samples.count));
    }
    arena_release(&scratch);
    return ok;
}

static bool read_result(struct reader *reader, const cJSON *result, const char *name,
                        struct error *err)
{
    const cJSON *stats = json_member(result, "stats");

    if (!stats || cJSON_IsNull(stats)) {
        reader_failure(reader, failure_message(reader->scratch, json_member(result, "error")));
        return true;
    }
    return read_stats(reader, stats, err) || error_wrap(err, "benchmark \"%s\"", name);
}

static const char *argument_text(struct arena *arena, const cJSON *argument)
{
    const char *text =
        cJSON_IsString(argument) ? argument->valuestring : json_text(arena, argument);

    if (strlen(text) <= LONGEST_ARGUMENT)
        return text;
    return arena_printf(arena, "%.*s…%08" PRIx32, (int)utf8_prefix(text, SHOWN_OF_ARGUMENT), text,
                        (uint32_t)(hash_text(text) >> 16));
}

/* The longest, since mitata's own names let "$n" eat the start of "$name". */
static const cJSON *argument_at(const char *placeholder, const cJSON *arguments)
{
    const cJSON *found = NULL;

    JSON_EACH (argument, arguments)
        if (*argument->string && text_starts_with(placeholder, argument->string) &&
            (!found || strlen(argument->string) > strlen(found->string)))
            found = argument;
    return found;
}

/* The alias with its placeholders filled in, then any arguments that it does not show. */
static const char *name_of_run(struct arena *arena, const char *alias, const cJSON *arguments)
{
    struct buf name = { 0 };
    struct map shown = { 0 };
    struct strings hidden = { 0 };

    for (const char *at = alias; *at && name.length <= ROW_NAME_LIMIT; at++) {
        const cJSON *argument = *at == '$' ? argument_at(at + 1, arguments) : NULL;

        if (argument) {
            buf_add(&name, argument_text(arena, argument));
            map_put(arena, &shown, argument->string, 0);
            at += strlen(argument->string);
        } else {
            buf_add_char(&name, *at);
        }
    }
    JSON_EACH (argument, arguments)
        if (!map_get(&shown, argument->string, NULL))
            strings_add(
                arena, &hidden,
                arena_printf(arena, "%s=%s", argument->string, argument_text(arena, argument)));
    strings_sort(&hidden);
    if (hidden.count)
        buf_printf(&name, " (%s)", strings_join(arena, &hidden, ", "));
    return buf_finish(&name, arena);
}

static double noop_ns(const cJSON *context, const cJSON *run)
{
    const char *kind = json_string(json_object(run, "stats"), "kind");
    const cJSON *noop = json_object(context, "noop");

    return json_number(json_object(noop, text_equal(kind, "iter") ? "iter" : "fn"), "avg");
}

static bool read_runs(struct reader *reader, const cJSON *benchmark, const char *group,
                      const cJSON *context, struct error *err)
{
    const char *alias;
    const cJSON *runs;

    if (!json_need_array(benchmark, "runs", &runs, err))
        return false;
    JSON_EACH (run, runs) {
        const cJSON *arguments = json_object(run, "args");
        /* A function is dropped from the arguments, and shows only in the run's own name. */
        bool lost_argument =
            cJSON_GetArraySize(arguments) < cJSON_GetArraySize(json_object(benchmark, "args"));

        alias = lost_argument ? NULL : json_string(benchmark, "alias");
        if (!alias && !json_need_string(run, "name", &alias, err))
            return false;

        const char *name =
            mitata_begin(reader, group, name_of_run(reader->scratch, alias, arguments));
        const char *written = text_or(json_string(benchmark, "alias"), alias);

        /* mitata's filter sees only this. */
        if (!text_ends_with(name, written))
            json_put_string(reader->meta, "alias", written);
        JSON_EACH (argument, arguments)
            reader_parameter(reader, argument->string, argument_text(reader->scratch, argument));
        if (!isnan(noop_ns(context, run)))
            json_put_number(reader->meta, "noop_ns", noop_ns(context, run));
        if (!read_result(reader, run, name, err))
            return false;
    }
    return true;
}

static bool parse_current(struct reader *reader, const cJSON *document, const cJSON *benchmarks,
                          struct error *err)
{
    const cJSON *context = json_object(document, "context");
    const char *runtime = json_string(context, "runtime");
    double now_ms = json_number(context, "now");
    struct strings groups = { 0 };

    JSON_EACH (block, json_array(document, "layout"))
        strings_add(reader->scratch, &groups, json_string(block, "name"));
    reader->runtime = runtime ? text_slug(reader->scratch, runtime) : NULL;
    reader->runtime_version = json_string(context, "version");
    reader->host.cpu_model = json_string(json_object(context, "cpu"), "name");
    reader->run.run_at = now_ms > 0 && now_ms < 1e14 ? (int64_t)now_ms * 1000 : 0;
    reader_system(reader, json_string(context, "arch"), json_string(context, "arch"));
    JSON_EACH (benchmark, benchmarks) {
        uint64_t group = (uint64_t)json_integer(benchmark, "group", -1);

        if (!read_runs(reader, benchmark, group < groups.count ? groups.items[group] : NULL,
                       context, err))
            return false;
    }
    return true;
}

static bool parse_old(struct reader *reader, const cJSON *document, const cJSON *benchmarks,
                      struct error *err)
{
    mitata_read_runtime(reader, text_or(json_string(document, "runtime"), ""));
    reader->host.cpu_model = json_string(document, "cpu");
    JSON_EACH (benchmark, benchmarks) {
        const char *group = json_string(benchmark, "group");
        const char *name;

        /* Unnamed groups are numbered by position, which shifts. */
        if (group && text_starts_with(group, "$mitata_group"))
            group = NULL;
        if (!json_need_string(benchmark, "name", &name, err) ||
            !read_result(reader, benchmark, mitata_begin(reader, group, name), err))
            return false;
    }
    return true;
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    const cJSON *benchmarks;

    if (!json_need_array(document, "benchmarks", &benchmarks, err))
        return false;
    if (json_member(document, "context") || json_member(json_first(benchmarks), "runs"))
        return parse_current(reader, document, benchmarks, err);
    return parse_old(reader, document, benchmarks, err);
}

const struct format mitata_format = {
    .name = "mitata",
    .source = "mitata",
    .title = "mitata JSON",
    .command = "await run({ format: 'json' }), or run({ json: true }) in 0.1; node bench.mjs > "
               "mitata.json",
    .recognises_json = recognises,
    .parse_json = parse,
};
