/* The JSON reporter of Vitest 5, where tests hold benchmarks. */
#include <string.h>

#include "ingester/file_labels.h"
#include "ingester/format.h"
#include "ingester/formats/tinybench.h"

/* Reports of unit tests, Jest's too, have the same layout. A file that did not load has no tests.
 */
static bool is_benchmark_file(const cJSON *file)
{
    JSON_EACH (test, json_array(file, "assertionResults"))
        if (json_first(json_array(test, "benchmarks")))
            return true;
    return text_equal(json_string(file, "status"), "failed") &&
           strstr(path_base_name(text_or(json_string(file, "name"), "")), ".bench");
}

static bool recognises(const cJSON *document)
{
    JSON_EACH (file, json_array(document, "testResults"))
        if (is_benchmark_file(file))
            return true;
    return false;
}

static bool has_failed(const cJSON *test_or_file)
{
    return text_equal(json_string(test_or_file, "status"), "failed");
}

static void add_of_test(struct arena *arena, struct filed_benchmarks *list, const char *path,
                        const char *name, const cJSON *result, const char *test)
{
    filed_benchmarks_add(arena, list, path, name, result);
    list->items[list->count - 1].test = test;
}

static bool list_test(struct arena *arena, const char *path, const cJSON *test,
                      struct filed_benchmarks *list, struct error *err)
{
    struct strings titles = { 0 };
    const char *name = NULL;

    if (!json_need_string(test, "title", &name, err))
        return false;
    JSON_EACH (title, json_array(test, "ancestorTitles"))
        strings_add(arena, &titles, text_or(cJSON_GetStringValue(title), ""));
    strings_add(arena, &titles, name);

    const char *test_name = strings_join(arena, &titles, " > ");

    JSON_EACH (group, json_array(test, "benchmarks")) {
        const char *own = text_or(json_string(group, "name"), test_name);
        const char *prefix =
            text_equal(own, test_name) ? own : arena_printf(arena, "%s > %s", test_name, own);

        JSON_EACH (task, json_array(group, "tasks")) {
            if (!json_need_string(task, "name", &name, err))
                return error_wrap(err, "test \"%s\"", test_name);
            /* bench.from() shows a saved result, which this run did not measure. */
            if (!json_is_true(task, "fromStore"))
                add_of_test(arena, list, path, arena_printf(arena, "%s > %s", prefix, name), task,
                            test_name);
        }
    }
    if (has_failed(test))
        add_of_test(arena, list, path, test_name, test, test_name);
    return true;
}

static bool list_file(struct arena *arena, const cJSON *file, struct filed_benchmarks *list,
                      struct error *err)
{
    const char *path = NULL;
    bool is_explained = false;

    if (!json_need_string(file, "name", &path, err))
        return false;
    JSON_EACH (test, json_array(file, "assertionResults")) {
        if (!list_test(arena, path, test, list, err))
            return false;
        is_explained |= has_failed(test);
    }
    if (has_failed(file) && !is_explained)
        filed_benchmarks_add(arena, list, path, NULL, file);
    return true;
}

/* The first line only, since a stack holds the machine's paths. */
static const char *failure_message(struct arena *arena, const cJSON *failed)
{
    const char *text =
        text_or(cJSON_GetStringValue(json_first(json_array(failed, "failureMessages"))),
                json_string(failed, "message"));

    return text_is_empty(text) ? NULL : arena_strndup(arena, text, strcspn(text, "\n"));
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    struct filed_benchmarks list = { 0 };

    JSON_EACH (file, json_array(document, "testResults"))
        if (is_benchmark_file(file) && !list_file(reader->scratch, file, &list, err))
            return false;
    filed_benchmarks_label(reader->scratch, &list);
    for (size_t i = 0; i < list.count; i++)
        if (!has_failed(list.items[i].result))
            tinybench_claim(reader, list.items[i].result, VITEST_NAMED);
    for (size_t i = 0; i < list.count; i++) {
        const struct filed_benchmark *item = &list.items[i];

        reader_begin(reader, item->name);
        if (item->test)
            json_put_string(reader->meta, "test", item->test);
        if (has_failed(item->result))
            reader_failure(reader, failure_message(reader->scratch, item->result));
        else if (!tinybench_add_figures(reader, item->name, item->result, err))
            return error_wrap(err, "benchmark \"%s\"", item->name);
    }
    return true;
}

const struct format vitest_reporter_format = {
    .name = "vitest-reporter",
    .source = "vitest",
    .title = "Vitest's JSON reporter",
    .command = "vitest bench --run --reporter=json --outputFile=results.json",
    .recognises_json = recognises,
    .parse_json = parse,
};
