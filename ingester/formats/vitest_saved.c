/* One result that Vitest 5 saved through "writeResult". Only its file has a name. */
#include <string.h>

#include "ingester/format.h"
#include "ingester/formats/tinybench.h"

static bool recognises(const cJSON *document)
{
    return json_object(document, "latency") && tinybench_has_figures(document);
}

static const char *name_of_file(struct reader *reader)
{
    const char *file = path_base_name(text_or(reader->input->path, "saved"));
    const char *lower = text_lower(reader->scratch, file);
    const char *ending = strstr(lower, ".json");

    return ending && ending > lower ? arena_strndup(reader->scratch, file, (size_t)(ending - lower))
                                    : file;
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    const char *name = text_or(json_string(document, "name"), name_of_file(reader));

    tinybench_claim(reader, document, VITEST_SAVED);
    reader_begin(reader, name);
    return tinybench_add_figures(reader, name, document, err);
}

const struct format vitest_saved_format = {
    .name = "vitest-saved",
    .source = "vitest",
    .title = "a result saved by Vitest",
    .command = "bench('sum', { writeResult: 'results/sum.json' }, fn)",
    .recognises_json = recognises,
    .parse_json = parse,
};
