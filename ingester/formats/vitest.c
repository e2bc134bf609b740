/* The benchmark report of Vitest 1 to 4. */
#include "ingester/format.h"
#include "ingester/formats/tinybench.h"
#include "ingester/report_json.h"

static bool recognises(const cJSON *document)
{
    const cJSON *file = json_first(json_array(document, "files"));

    return json_string(file, "filepath") && json_array(file, "groups");
}

static bool read_benchmark(struct reader *reader, const cJSON *benchmark, const char *name,
                           void *group, struct error *err)
{
    reader_begin(reader, arena_printf(reader->scratch, "%s > %s", (const char *)group, name));
    if (!json_member(benchmark, "mean") && !json_member(benchmark, "hz")) {
        reader_failure(reader, "the benchmark threw an error");
        return true;
    }
    return tinybench_add_figures(reader, name, benchmark, err);
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    JSON_EACH (file, json_array(document, "files")) {
        JSON_EACH (group, json_array(file, "groups")) {
            const cJSON *benchmarks = NULL;
            const char *name = NULL;

            if (!json_need_string(group, "fullName", &name, err) ||
                !json_need_array(group, "benchmarks", &benchmarks, err) ||
                !read_benchmarks(reader, benchmarks, "name", read_benchmark, (void *)name, err))
                return false;
        }
    }
    return true;
}

const struct format vitest_format = {
    .name = "vitest",
    .source = "vitest",
    .title = "Vitest bench JSON",
    .command = "vitest bench --run --outputJson results.json",
    .recognises_json = recognises,
    .parse_json = parse,
};
