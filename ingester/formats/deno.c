/* What `deno bench --json` prints. Times are in nanoseconds. */
#include <string.h>

#include "ingester/file_labels.h"
#include "ingester/format.h"
#include "ingester/report_json.h"

static bool recognises(const cJSON *document)
{
    return text_after(json_string(document, "runtime"), "Deno/") &&
           json_member(document, "benches");
}

/* "Deno/2.8.0 x86_64-unknown-linux-gnu" */
static void read_machine(struct reader *reader, const cJSON *document)
{
    const char *version = text_after(json_string(document, "runtime"), "Deno/");
    size_t length = strcspn(version, " ");

    reader->runtime = "deno";
    reader->runtime_version = arena_strndup(reader->scratch, version, length);
    reader->host.cpu_model = json_string(document, "cpu");
    reader_system(reader, version + length, version + length);
}

static bool list_bench(struct reader *reader, const cJSON *bench, const char *name, void *list,
                       struct error *err)
{
    const char *group = json_string(bench, "group");
    const char *origin = NULL;
    const cJSON *results = NULL;

    if (!json_need_string(bench, "origin", &origin, err) ||
        !json_need_array(bench, "results", &results, err))
        return false;
    if (!text_is_empty(group))
        name = arena_printf(reader->scratch, "%s > %s", group, name);
    /* Benchmarks of one name share an entry. */
    JSON_EACH (result, results)
        filed_benchmarks_add(reader->scratch, list, origin, name, result);
    return true;
}

static bool read_result(struct reader *reader, const char *name, const cJSON *result,
                        struct error *err)
{
    static const char *const tails[] = { "p75", "p99", "p995", "p999" };
    const cJSON *failure = json_member(result, "failed");
    const cJSON *figures = NULL;
    struct summary ns = summary_of((struct samples){ 0 });

    reader_begin(reader, name);
    if (failure) {
        reader_failure(reader, text_or(json_string(failure, "message"),
                                       json_string(failure, "exceptionMessage")));
        return true;
    }
    if (!json_need_object(result, "ok", &figures, err) ||
        !measure_read(reader, name, figures, "avg", &ns.mean, err))
        return false;
    ns.n = json_integer(figures, "n", 0);
    ns.min = json_number(figures, "min");
    ns.max = json_number(figures, "max");
    reader_timing(reader, &ns);
    for (size_t i = 0; i < COUNT_OF(tails); i++)
        measure_time(reader, arena_printf(reader->scratch, "%s_ns", tails[i]),
                     json_number(figures, tails[i]));
    return true;
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    struct filed_benchmarks list = { 0 };
    const cJSON *benches = NULL;

    read_machine(reader, document);
    if (!json_need_array(document, "benches", &benches, err) ||
        !read_benchmarks(reader, benches, "name", list_bench, &list, err))
        return false;
    filed_benchmarks_label(reader->scratch, &list);
    for (size_t i = 0; i < list.count; i++)
        if (!read_result(reader, list.items[i].name, list.items[i].result, err))
            return error_wrap(err, "benchmark \"%s\"", list.items[i].name);
    return true;
}

const struct format deno_format = {
    .name = "deno",
    .source = "deno",
    .title = "Deno bench JSON",
    .command = "deno bench --json > results.json",
    .recognises_json = recognises,
    .parse_json = parse,
};
