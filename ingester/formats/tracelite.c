/* tracelite's artifacts, told apart by their schema, and those of them that point to others. */
#include "ingester/formats/tracelite.h"

#include <inttypes.h>
#include <string.h>

#include "base/map.h"
#include "base/timestamp.h"
#include "ingester/format.h"
#include "ingester/report_json.h"

#define HISTORY_FILE "history.json"

static const char *schema_of(const cJSON *document)
{
    return text_after(json_string(document, "schema"), "tracelite.");
}

static bool recognises(const cJSON *document)
{
    return schema_of(document) != NULL;
}

/* The folder of the file being read. */
static bool find_folder(struct reader *reader, const char **folder, struct error *err)
{
    if (!reader->input->path) {
        error_record(err, ERROR_INPUT, "it points to other files, which a stream does not have");
        return error_hint(err, "name the file or its folder");
    }
    *folder = path_folder(reader->scratch, reader->input->path);
    return true;
}

/* Recorded paths rarely survive a move, but each file is written beside the one that names it. */
static const char *beside(struct arena *arena, const char *folder, const char *recorded)
{
    const char *name = path_base_name(recorded);
    const char *backslash = strrchr(name, '\\');

    return path_join(arena, folder, backslash ? backslash + 1 : name);
}

/* Within a history the files are read here, since they belong to the run that it has set. */
static bool read_manifest(struct reader *reader, const cJSON *manifest, const char *folder,
                          struct error *err)
{
    const cJSON *scenarios = NULL;

    if (!json_need_array(manifest, "runs", &scenarios, err))
        return false;
    JSON_EACH (scenario, scenarios) {
        const cJSON *comparison = NULL;
        const char *path = NULL;

        if (!json_need_string(scenario, "artifact", &path, err))
            return false;
        path = beside(reader->scratch, folder, path);
        if (!reader->run.run_id) {
            if (!reader_follow(reader, path, err))
                return false;
        } else if (!reader_load_json(reader, reader->scratch, path, &comparison, err)) {
            return false;
        } else if (!tracelite_read_comparison(reader, comparison, TRACELITE_ORIGINAL, err)) {
            return error_wrap(err, "file \"%s\"", path);
        }
    }
    return true;
}

static bool read_history_run(struct reader *reader, const cJSON *run, const char *name,
                             const char *parent, struct error *err)
{
    const char *folder = beside(reader->scratch, parent, name);
    const char *path = path_join(reader->scratch, folder, "manifest.json");
    const char *started = text_or(json_string(run, "started_at"), "");
    const char *status = text_or(json_string(run, "status"), "ok");
    const cJSON *manifest = NULL;

    if (!text_equal(status, "ok") && !path_exists(path)) {
        reader->input = NULL; /* the warning is about the history, not its last file */
        reader_warn(reader, "run \"%s\" has no results: its status is \"%s\"", name, status);
        return true;
    }
    reader->run.run_id =
        arena_printf(reader->scratch, "%s-%08" PRIx32, name, (uint32_t)hash_text(started));
    if (!timestamp_parse(started, &reader->run.run_at))
        reader->run.run_at = 0;
    return reader_load_json(reader, reader->scratch, path, &manifest, err) &&
           read_manifest(reader, manifest, folder, err);
}

static bool read_history(struct reader *reader, const cJSON *history, const char *folder,
                         struct error *err)
{
    const cJSON *runs = NULL;

    if (!json_need_array(history, "runs", &runs, err))
        return false;
    JSON_EACH (run, runs) {
        const char *name = NULL;

        if (!json_need_string(run, "name", &name, err))
            return false;
        if (!read_history_run(reader, run, name, folder, err))
            return error_wrap(err, "run \"%s\"", name);
    }
    return true;
}

static bool read_index(struct reader *reader, const cJSON *index, const char *folder,
                       struct error *err)
{
    const cJSON **datasets = NULL;
    const cJSON *files = NULL;
    size_t count = 0;

    if (!json_need_object(index, "files", &files, err))
        return false;
    JSON_EACH (file, files) {
        if (cJSON_IsString(file) &&
            !reader_load_json(reader, reader->scratch,
                              beside(reader->scratch, folder, file->valuestring),
                              ARENA_PUSH(reader->scratch, datasets, count), err))
            return false;
    }
    return tracelite_read_datasets(reader, datasets, count, err);
}

static bool refuse(struct reader *reader, const char *schema, struct error *err)
{
    static const char *const conclusions[] = {
        "diff.", "decision.", "insights.", "policy_calibration.", "calibration.", "doctor.",
    };

    for (size_t i = 0; i < COUNT_OF(conclusions); i++) {
        if (text_starts_with(schema, conclusions[i])) {
            error_record(err, ERROR_INPUT, "\"tracelite.%s\" holds conclusions, not measurements",
                         schema);
            error_advise(err, "ingest the workload summary, compare file or manifest instead");
            return reader_decline(reader);
        }
    }
    return error_set(err, ERROR_INPUT,
                     "the schema \"tracelite.%s\" is not one that this version reads", schema);
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    const char *schema = schema_of(document);
    const char *folder = NULL;

    if (text_equal(schema, "workload_summary.v1"))
        return tracelite_read_workloads(reader, document, TRACELITE_ORIGINAL, err);
    if (text_equal(schema, "compare.v1"))
        return tracelite_read_comparison(reader, document, TRACELITE_ORIGINAL, err);
    if (text_equal(schema, "graph_dataset.v1"))
        return tracelite_read_datasets(reader, &document, 1, err);
    if (text_equal(schema, "suite.v1"))
        return find_folder(reader, &folder, err) && read_manifest(reader, document, folder, err);
    if (text_equal(schema, "suite_history.v1"))
        return find_folder(reader, &folder, err) && read_history(reader, document, folder, err);
    if (text_equal(schema, "graph_data.v1"))
        return find_folder(reader, &folder, err) && read_index(reader, document, folder, err);
    return refuse(reader, schema, err);
}

/* A history's folder is read through its list, lest a walk take all its runs for one. */
static bool recognises_folder(struct arena *scratch, const char *path)
{
    return text_equal(schema_of(peek_json(scratch, path_join(scratch, path, HISTORY_FILE))),
                      "suite_history.v1");
}

static bool parse_folder(struct reader *reader, const char *path, struct error *err)
{
    const cJSON *history = NULL;

    return reader_load_json(reader, reader->scratch, path_join(reader->scratch, path, HISTORY_FILE),
                            &history, err) &&
           read_history(reader, history, path, err);
}

const struct format tracelite_format = {
    .name = "tracelite",
    .source = "tracelite",
    .title = "tracelite artifact",
    .command = "dart run bin/tracelite.dart suite --out-dir=results",
    .recognises_json = recognises,
    .parse_json = parse,
    .recognises_folder = recognises_folder,
    .parse_folder = parse_folder,
};
