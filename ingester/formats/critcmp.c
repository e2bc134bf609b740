/* critcmp's export of one criterion baseline: the estimates, without the samples. */
#include "ingester/format.h"
#include "ingester/formats/criterion.h"

static bool recognises(const cJSON *document)
{
    const cJSON *first = json_first(json_object(document, "benchmarks"));

    return (json_string(document, "name") && json_member(first, "baseline")) ||
           json_member(first, "criterion_estimates_v1");
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    JSON_EACH (entry, json_object(document, "benchmarks")) {
        reader_begin(reader, entry->string);
        if (!criterion_write(reader, json_object(entry, "criterion_benchmark_v1"),
                             json_object(entry, "criterion_estimates_v1"), NULL, err))
            return error_wrap(err, "benchmark \"%s\"", entry->string);
    }
    return true;
}

const struct format critcmp_format = {
    .name = "critcmp",
    .source = "criterion",
    .title = "critcmp export",
    .command = "critcmp --export new > results.json",
    .recognises_json = recognises,
    .parse_json = parse,
};
