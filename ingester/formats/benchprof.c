/* unified-bench's benchprof_results.json: one figure for each test and engine, with counters. */
#include <inttypes.h>
#include <math.h>

#include "base/key.h"
#include "base/number.h"
#include "ingester/format.h"
#include "ingester/report_json.h"

struct lookup {
    struct map index;
    const cJSON **items;
    size_t count;
};

/* One element of "runs": a size of data set. */
struct sizing {
    struct reader *reader;
    const cJSON *run;
    const char *suffix;      /* of every benchmark's name */
    struct lookup cells;     /* of every table of the form { test: { engine: ... } } */
    struct lookup workloads; /* by the cell of "results" that repeats each */
    struct lookup suites;    /* a workload of each suite and mode, one with a caveat if any has */
};

static void lookup_put(struct arena *arena, struct lookup *lookup, const char *key,
                       const cJSON *item)
{
    map_put(arena, &lookup->index, key, lookup->count);
    *ARENA_PUSH(arena, lookup->items, lookup->count) = item;
}

static const cJSON *lookup_get(const struct lookup *lookup, const char *key)
{
    size_t index = 0;

    return lookup->items && map_get(&lookup->index, key, &index) ? lookup->items[index] : NULL;
}

static bool recognises(const cJSON *document)
{
    return !json_member(document, "schema") &&
           cJSON_IsNumber(json_member(json_first(json_array(document, "runs")), "keys"));
}

static const char *cell_key(const struct sizing *sizing, const char *test, const char *engine)
{
    return ARENA_KEY(sizing->reader->scratch, test, engine);
}

static const cJSON *cell(const struct sizing *sizing, const char *table, const char *test,
                         const char *engine)
{
    return lookup_get(&sizing->cells, cell_key(sizing, table, cell_key(sizing, test, engine)));
}

static void index_cells(struct sizing *sizing, const cJSON *table)
{
    struct arena *arena = sizing->reader->scratch;

    JSON_EACH (test, cJSON_IsObject(table) ? table : NULL) {
        JSON_EACH (engine, cJSON_IsObject(test) ? test : NULL) {
            const char *key = cell_key(sizing, test->string, engine->string);

            lookup_put(arena, &sizing->cells, cell_key(sizing, table->string, key), engine);
        }
    }
}

static void begin(const struct sizing *sizing, const char *name, const char *engine)
{
    static const char *const kept[] = { "keys", "profile", "execution_path", NULL };
    struct reader *reader = sizing->reader;

    reader->runtime = engine;
    reader_begin(reader, arena_printf(reader->scratch, "%s%s", name, sizing->suffix));
    json_put_string(reader->meta, "engine", engine);
    meta_copy(reader, sizing->run, kept);
}

/* Nested counters under dotted names. The engine's statistics are numbers in quotes, or words. */
static void write_counters(struct reader *reader, const char *prefix, const cJSON *counters)
{
    JSON_EACH (counter, cJSON_IsObject(counters) ? counters : NULL) {
        const char *name = arena_printf(reader->scratch, "%s.%s", prefix, counter->string);
        double value = counter->valuedouble;

        if (cJSON_IsObject(counter))
            write_counters(reader, name, counter);
        else if (cJSON_IsNumber(counter) ||
                 (cJSON_IsString(counter) && number_parse(counter->valuestring, &value)))
            reader_metric(reader, name, value, NULL, BETTER_NONE);
        else
            json_put_item(reader->meta, name, counter);
    }
}

static void write_caveat(struct reader *reader, const cJSON *workload)
{
    const char *note = text_or(json_string(workload, "semantic_note"), NULL);
    struct strings faults = { 0 };

    if (!json_is_true(workload, "semantic_equivalent"))
        strings_note(reader->scratch, &faults, "is not semantically equivalent to the others%s%s%s",
                     note ? " (" : "", text_or(note, ""), note ? ")" : "");
    if (!json_is_true(workload, "correctness_validated"))
        strings_add(reader->scratch, &faults, "was not validated for correctness");
    if (faults.count)
        json_put_string(reader->meta, "caveat",
                        arena_printf(reader->scratch, "Mode \"%s\" %s.",
                                     json_string(workload, "mode"),
                                     strings_join(reader->scratch, &faults, " and ")));
}

static void write_workload(struct reader *reader, const cJSON *workload)
{
    static const char *const kept[] = {
        "suite", "mode", "workload", "rows", "semantic_equivalent", "correctness_validated", NULL,
    };
    static const char *const figures[][3] = {
        { "rows_per_second", "rows_per_second", "rows/s" },
        { "queries_per_second", "queries_per_second", "queries/s" },
        { "matches_per_second", "matches_per_second", "matches/s" },
        { "ops_per_second", "workload_ops_per_second", "ops/s" },
        { "ns_per_op", "ns_per_op", "ns" },
        { "bytes_per_op", METRIC_ALLOCATED_BYTES, "bytes" },
        { "allocs_per_op", "allocations", "allocs" },
        { "db_total_bytes", "db_total_bytes", "bytes" },
        { "typed_row_asset_bytes", "typed_row_asset_bytes", "bytes" },
        { "typed_column_asset_bytes", "typed_column_asset_bytes", "bytes" },
    };

    meta_copy(reader, workload, kept);
    write_caveat(reader, workload);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        measure_write(
            reader, measure_in(figures[i][1], json_number(workload, figures[i][0]), figures[i][2]));
    write_counters(reader, "counters", json_object(workload, "counters"));
}

static const char *test_of(struct arena *arena, const cJSON *workload)
{
    return arena_printf(arena, "%s_%s", json_string(workload, "suite"),
                        json_string(workload, "workload"));
}

static bool index_workloads(struct sizing *sizing, struct error *err)
{
    struct arena *arena = sizing->reader->scratch;

    JSON_EACH (workload, json_array(sizing->run, "collection_workloads")) {
        const char *suite = NULL;
        const char *name = NULL;
        const char *mode = NULL;

        if (!json_need_string(workload, "suite", &suite, err) ||
            !json_need_string(workload, "workload", &name, err) ||
            !json_need_string(workload, "mode", &mode, err))
            return error_wrap(err, "collection workload %zu", sizing->workloads.count + 1);
        lookup_put(arena, &sizing->workloads, cell_key(sizing, test_of(arena, workload), mode),
                   workload);
        if (!json_is_true(workload, "semantic_equivalent") ||
            !json_is_true(workload, "correctness_validated") ||
            !lookup_get(&sizing->suites, cell_key(sizing, suite, mode)))
            lookup_put(arena, &sizing->suites, cell_key(sizing, suite, mode), workload);
    }
    return true;
}

static void write_test(const struct sizing *sizing, const char *test, const char *engine,
                       double rate)
{
    struct reader *reader = sizing->reader;
    const char *key = cell_key(sizing, test, engine);
    const cJSON *deletion = cell(sizing, "batch_delete_range", test, engine);
    const cJSON *workload = lookup_get(&sizing->workloads, key);
    /* A suite's own cell is a sum of its workloads' rates, which is not worth gating. */
    const cJSON *summed = lookup_get(&sizing->suites, key);

    begin(sizing, test, engine);
    json_put_string(reader->meta, "test", test);
    reader_metric(reader, METRIC_RATE, rate, "ops/s", summed ? BETTER_NONE : BETTER_HIGHER);
    if (summed)
        write_caveat(reader, summed);
    else if (workload)
        write_workload(reader, workload);
    write_counters(reader, "perf", cell(sizing, "treedb_perf", test, engine));
    write_counters(reader, "batch_delete_range",
                   deletion ? deletion : cell(sizing, "batch_delete_range", engine, test));
}

static bool write_tests(const struct sizing *sizing, struct error *err)
{
    JSON_EACH (test, json_object(sizing->run, "results")) {
        if (!cJSON_IsObject(test))
            return error_set(err, ERROR_INPUT, "test \"%s\" is not an object", test->string);
        if (!test->child)
            reader_warn(sizing->reader, "test \"%s\" has no results", test->string);
        JSON_EACH (engine, test) {
            double rate = cJSON_GetNumberValue(engine);

            if (!isfinite(rate) &&
                !measure_read(sizing->reader, test->string, test, engine->string, &rate, err))
                return error_wrap(err, "test \"%s\"", test->string);
            write_test(sizing, test->string, engine->string, rate);
        }
    }
    JSON_EACH (workload, json_array(sizing->run, "collection_workloads")) {
        const char *test = test_of(sizing->reader->scratch, workload);
        const char *mode = json_string(workload, "mode");

        if (!cell(sizing, "results", test, mode))
            write_test(sizing, test, mode, json_number(workload, "ops_per_second"));
    }
    return true;
}

/* A checkpoint's label is the test that it came before. */
static void write_checkpoints(const struct sizing *sizing)
{
    struct reader *reader = sizing->reader;

    JSON_EACH (label, json_object(sizing->run, "checkpoint_durations_seconds")) {
        JSON_EACH (engine, cJSON_IsObject(label) ? label : NULL) {
            const cJSON *settle =
                cell(sizing, "checkpoint_settle_seconds", label->string, engine->string);

            begin(sizing, arena_printf(reader->scratch, "checkpoint/%s", label->string),
                  engine->string);
            json_put_string(reader->meta, "checkpoint", label->string);
            measure_time(reader, "duration_ns", cJSON_GetNumberValue(engine) * NS_PER_SECOND);
            measure_time(reader, "settle_ns", cJSON_GetNumberValue(settle) * NS_PER_SECOND);
            write_counters(reader, "stats",
                           cell(sizing, "checkpoint_treedb_stats", label->string, engine->string));
        }
    }
}

static const char *suffix_of(struct arena *arena, const cJSON *run)
{
    const char *profile = json_string(run, "profile");
    const char *path = json_string(run, "execution_path");

    /* Earlier writers do not name the default path, and must continue the same series. */
    if (text_equal(path, "native-fastpath"))
        path = NULL;
    return arena_printf(arena, "/keys=%" PRId64 "%s%s%s%s", json_integer(run, "keys", 0),
                        profile ? "/profile=" : "", text_or(profile, ""), path ? "/path=" : "",
                        text_or(path, ""));
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    JSON_EACH (run, json_array(document, "runs")) {
        struct sizing sizing = { .reader = reader,
                                 .run = run,
                                 .suffix = suffix_of(reader->scratch, run) };

        JSON_EACH (table, run)
            index_cells(&sizing, table);
        if (!index_workloads(&sizing, err) || !write_tests(&sizing, err))
            return false;
        write_checkpoints(&sizing);
        JSON_EACH (engine, json_object(run, "treedb_stats")) {
            begin(&sizing, "engine_stats", engine->string);
            write_counters(reader, "stats", engine);
        }
    }
    return true;
}

const struct format benchprof_format = {
    .name = "benchprof",
    .source = "benchprof",
    .title = "benchprof results",
    .command = "unified-bench -profile-dir results",
    .recognises_json = recognises,
    .parse_json = parse,
};
