/* The folder that criterion.rs keeps: GROUP[/FUNCTION][/VALUE]/new/ holds the latest result. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "ingester/csv.h"
#include "ingester/format.h"
#include "ingester/formats/criterion.h"
#include "ingester/report_json.h"
#include "ingester/stale_reports.h"

enum {
    NAME_LEVELS = 3,
    /* A run writes a result every few seconds. A pause this long separates two runs. */
    PAUSE_SECONDS = 600,
    /* Warming up and analysing take their own time, which grows with the measurement's. */
    PAUSE_MEASUREMENTS = 3,
    STALE_NAMES_SHOWN = 5
};

struct result {
    const char *folder;
    size_t levels; /* between the folder searched and "new" */
    const char *name;
    double written_at;
    double seconds_measured;
};

struct search {
    struct arena *arena;
    bool first_only;
    struct result *results;
    size_t count;
    struct strings unfinished;
};

static bool has_file(struct arena *arena, const char *folder, const char *name)
{
    return path_exists(path_join(arena, folder, name));
}

/* A benchmark may itself be called "new" or "base", so no name ends the search. */
static bool find_results(struct search *search, const char *folder, size_t depth, struct error *err)
{
    struct arena *arena = search->arena;
    struct strings names = { 0 };

    if (text_equal(path_base_name(folder), "new")) {
        if (has_file(arena, folder, "benchmark.json"))
            *ARENA_PUSH(arena, search->results, search->count) =
                (struct result){ .folder = folder, .levels = depth ? depth - 1 : 0 };
        else if (has_file(arena, folder, "sample.json"))
            strings_add(arena, &search->unfinished, folder);
    }
    if (depth > NAME_LEVELS)
        return true;
    if (!folder_list(arena, folder, &names, err))
        return false;
    for (size_t i = 0; i < names.count && !(search->first_only && search->count); i++) {
        const char *path = path_join(arena, folder, names.items[i]);

        if (path_is_folder(path) && !find_results(search, path, depth + 1, err))
            return false;
    }
    return true;
}

/* A folder above the tree may hold other harnesses' results too, and is not ours. */
static bool recognises(struct arena *scratch, const char *path)
{
    struct search search = { .arena = scratch, .first_only = true };
    struct error ignored = { 0 };

    find_results(&search, path, 0, &ignored);
    error_clear(&ignored);
    if (search.count == 0)
        return false;

    const char *folder = search.results->folder;
    const cJSON *benchmark = peek_json(scratch, path_join(scratch, folder, "benchmark.json"));

    if (!benchmark)
        return has_file(scratch, folder, "estimates.json");

    size_t levels = 1;

    levels += json_string(benchmark, "function_id") != NULL;
    levels += json_string(benchmark, "value_str") != NULL;
    return json_string(benchmark, "group_id") && search.results->levels <= levels;
}

/* Up to criterion 0.3.2 sample.json was a bare pair of arrays. */
static const cJSON *with_keys(struct arena *arena, const cJSON *sample)
{
    if (!cJSON_IsArray(sample) || cJSON_GetArraySize(sample) != 2)
        return sample;

    cJSON *object = ARENA_NEW(arena, cJSON);

    object->type = cJSON_Object;
    object->child = arena_copy(arena, sample->child, 1, sizeof(cJSON));
    object->child->string = arena_strdup(arena, "iters");
    object->child->next = arena_copy(arena, sample->child->next, 1, sizeof(cJSON));
    object->child->next->string = arena_strdup(arena, "times");
    return object;
}

/* Only the optional raw.csv names the unit, in the last column but one. */
static const char *unit_of(struct arena *arena, const char *folder)
{
    struct error ignored = { 0 };
    struct csv csv = { .delimiter = ',' };
    struct bytes bytes;
    const char *unit = NULL;

    if (file_read(arena, path_join(arena, folder, "raw.csv"), &bytes, &ignored)) {
        csv.rest = bytes.data;

        bool has_unit = csv_next(&csv, &ignored) && csv.count >= 2 &&
                        text_equal(csv.cells[csv.count - 2], "unit");
        size_t width = csv.count;

        if (has_unit && *csv.rest && csv_next(&csv, &ignored) && csv.count == width)
            unit = arena_strdup(arena, csv.cells[width - 2]);
    }
    error_clear(&ignored);
    csv_release(&csv);
    return text_or(unit, "ns");
}

static bool read_result(struct reader *reader, struct arena *arena, struct result *result,
                        struct error *err)
{
    static const char *const kept[] = { "sampling_mode", NULL };
    const char *identity = path_join(arena, result->folder, "benchmark.json");
    const char *unit = unit_of(arena, result->folder);
    bool is_time = text_equal(unit, "ns");
    const cJSON *benchmark = NULL;
    const cJSON *estimates = NULL;
    const cJSON *sample = NULL;
    const char *name = NULL;
    struct summary ns;

    if (!reader_load_json(reader, arena, identity, &benchmark, err) ||
        !reader_load_json(reader, arena, path_join(arena, result->folder, "estimates.json"),
                          &estimates, err) ||
        !reader_load_json(reader, arena, path_join(arena, result->folder, "sample.json"), &sample,
                          err))
        return false;
    sample = with_keys(arena, sample);
    if (!json_need_string(benchmark, "full_id", &name, err) ||
        !criterion_samples(arena, sample, "iters", "times", &ns, err))
        return error_wrap(err, "folder \"%s\"", result->folder);

    result->name = arena_strdup(reader->scratch, name);
    result->written_at = file_written_at(identity);
    JSON_EACH (total, json_array(sample, "times"))
        result->seconds_measured += is_time ? total->valuedouble / 1e9 : 0;
    reader_begin(reader, name);
    meta_copy(reader, sample, kept);
    if (is_time)
        return criterion_write(reader, benchmark, estimates, &ns, err);
    reader->input = NULL; /* one warning for the folder */
    criterion_write_untimed(reader, &ns, unit);
    return true;
}

static int newest_first(const void *left, const void *right)
{
    const struct result *a = left;
    const struct result *b = right;

    if (a->written_at != b->written_at)
        return a->written_at > b->written_at ? -1 : 1;
    return strcmp(a->folder, b->folder);
}

/* criterion never removes a result, and only the files' times tell which run wrote one. */
static void warn_of_stale(struct reader *reader, struct result *results, size_t count)
{
    struct strings names = { 0 };
    size_t fresh = 1;

    if (count == 0)
        return;
    qsort(results, count, sizeof(*results), newest_first);

    double age = (double)time(NULL) - results->written_at;

    if (age >= STALE_SECONDS)
        reader_warn(reader,
                    "all results may be stale, the newest being %s old; delete the folder before "
                    "running cargo bench",
                    stale_age_text(reader->scratch, age));
    while (fresh < count &&
           results[fresh - 1].written_at - results[fresh].written_at <
               PAUSE_SECONDS + PAUSE_MEASUREMENTS * results[fresh - 1].seconds_measured)
        fresh++;
    if (fresh == count)
        return;
    for (size_t i = fresh; i < count && names.count < STALE_NAMES_SHOWN; i++)
        strings_note(reader->scratch, &names, "\"%s\"", results[i].name);
    reader_warn(reader,
                "%zu of %zu results may be stale, being at least %.0f minutes older than the "
                "rest: %s%s; delete the folder before running cargo bench",
                count - fresh, count,
                floor((results[fresh - 1].written_at - results[fresh].written_at) / 60),
                strings_join(reader->scratch, &names, ", "),
                count - fresh > STALE_NAMES_SHOWN ? " and more" : "");
}

static bool parse(struct reader *reader, const char *path, struct error *err)
{
    struct search search = { .arena = reader->scratch };

    if (!find_results(&search, path, 0, err))
        return false;
    for (size_t i = 0; i < search.unfinished.count; i++)
        reader_warn(reader, "\"%s\" is left out: its run was interrupted before benchmark.json",
                    search.unfinished.items[i]);
    for (size_t i = 0; i < search.count; i++) {
        struct arena arena = { 0 };
        bool ok = read_result(reader, &arena, &search.results[i], err);

        arena_release(&arena);
        if (!ok)
            return false;
    }
    reader->input = NULL; /* the warning is about the folder, not its last file */
    warn_of_stale(reader, search.results, search.count);
    return true;
}

const struct format criterion_format = {
    .name = "criterion",
    .source = "criterion",
    .title = "criterion.rs folder",
    .command = "cargo bench",
    .default_input = "target/criterion",
    .recognises_folder = recognises,
    .parse_folder = parse,
};
