/* hyperfine's export. Times are in seconds, and each sample is a process. */
#include "base/map.h"
#include "ingester/format.h"
#include "ingester/report_json.h"

/* The commands that the report has more than once, which only their parameters tell apart. */
static struct map repeated_commands(struct arena *arena, const cJSON *results)
{
    struct map seen = { 0 };
    struct map repeated = { 0 };

    JSON_EACH (result, results) {
        const char *command = text_or(json_string(result, "command"), "");

        map_put(arena, map_get(&seen, command, NULL) ? &repeated : &seen, command, 0);
    }
    return repeated;
}

static bool recognises(const cJSON *document)
{
    const cJSON *first = json_first(json_array(document, "results"));

    return (json_string(first, "command") != NULL) + (json_member(first, "mean") != NULL) +
               (json_member(first, "times") != NULL) >=
           2;
}

/* With --ignore-failure, runs that failed are in the statistics. */
static const char *failure_of(struct arena *arena, const cJSON *result)
{
    const char *first = NULL;
    size_t failed = 0;
    size_t count = 0;

    JSON_EACH (code, json_array(result, "exit_codes")) {
        count++;
        if ((!cJSON_IsNumber(code) || code->valuedouble != 0) && failed++ == 0)
            first = json_text(arena, code);
    }
    return failed ? arena_printf(arena, "%zu of %zu runs failed, the first with exit status %s",
                                 failed, count, first)
                  : NULL;
}

static bool read_result(struct reader *reader, const cJSON *result, const char *name,
                        void *repeated, struct error *err)
{
    const cJSON *parameters = json_object(result, "parameters");
    const char *failure = failure_of(reader->scratch, result);
    struct numbers times;
    struct numbers memory;
    double mean = 0;

    if (!json_need_numbers(reader->scratch, result, "times", &times, err) ||
        (times.count == 0 && !measure_read(reader, name, result, "mean", &mean, err)) ||
        !json_need_numbers(reader->scratch, result, "memory_usage_byte", &memory, err))
        return false;
    reader_begin(reader, map_get(repeated, name, NULL)
                             ? name_with_parameters(reader->scratch, name, parameters)
                             : name);
    parameters_copy(reader, parameters);
    if (failure) {
        reader_failure(reader, failure);
        return true;
    }

    struct summary ns = summary_scaled(times.values, times.count, NS_PER_SECOND);

    if (times.count == 0)
        summary_stated(&ns, result, "stddev", NS_PER_SECOND);
    reader_timing(reader, &ns);
    measure_time(reader, "user_ns", json_number(result, "user") * NS_PER_SECOND);
    measure_time(reader, "system_ns", json_number(result, "system") * NS_PER_SECOND);
    /* On Linux this is the peak of all commands so far, so it has no direction. */
    reader_metric(reader, "peak_memory_bytes", summary_scaled(memory.values, memory.count, 1).max,
                  "bytes", BETTER_NONE);
    return true;
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    const cJSON *results = json_array(document, "results");
    struct map repeated = repeated_commands(reader->scratch, results);

    return read_benchmarks(reader, results, "command", read_result, &repeated, err);
}

const struct format hyperfine_format = {
    .name = "hyperfine",
    .source = "hyperfine",
    .title = "hyperfine JSON",
    .command = "hyperfine --export-json results.json COMMAND...",
    .recognises_json = recognises,
    .parse_json = parse,
};
