/* js2il's prime sieve, run once under each JavaScript runtime. */
#include "base/timestamp.h"
#include "ingester/format.h"

static bool recognises(const cJSON *document)
{
    const cJSON *results = json_object(document, "results");

    JSON_EACH (result, results)
        if (!cJSON_IsNull(result))
            return (json_member(result, "passes") && json_member(result, "compileDuration")) ||
                   json_member(result, "passesPerSecond");
    return json_first(results) && json_member(document, "timestamp");
}

static bool read_result(struct reader *reader, const cJSON *result, struct error *err)
{
    double passes;
    double rate;

    reader->runtime = text_slug(reader->scratch, result->string);
    reader_begin(reader, "prime-javascript");
    if (cJSON_IsNull(result)) {
        reader_failure(reader, "the runtime failed or is not installed");
        return true;
    }
    if (!json_need_number(result, "passes", &passes, err) ||
        !json_need_number(result, "passesPerSecond", &rate, err))
        return error_wrap(err, "runtime \"%s\"", result->string);
    reader_metric(reader, "passes_per_second", rate, "count_per_sec", BETTER_HIGHER);
    reader_metric(reader, "passes", passes, "count", BETTER_HIGHER);
    reader_metric(reader, "compile_duration_ms", json_number(result, "compileDuration"), "ms",
                  BETTER_LOWER);
    return true;
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    if (!timestamp_parse(json_string(document, "timestamp"), &reader->run.run_at))
        reader->run.run_at = 0;
    JSON_EACH (result, json_object(document, "results"))
        if (!read_result(reader, result, err))
            return false;
    return true;
}

const struct format prime_script_format = {
    .name = "prime-script",
    .source = "prime-script",
    .title = "js2il's prime comparison",
    .command = "js2il's comparison script in tests/performance, which writes results.json",
    .default_input = "tests/performance/results.json",
    .recognises_json = recognises,
    .parse_json = parse,
};
