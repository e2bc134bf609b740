/* asv's results folder: MACHINE/COMMIT-ENVIRONMENT.json, beside an index of the benchmarks. */
#include <inttypes.h>
#include <string.h>

#include "base/map.h"
#include "ingester/format.h"
#include "ingester/formats/asv.h"
#include "ingester/report_json.h"

#define MACHINE_FILE "machine.json"

static bool is_machine_folder(struct arena *arena, const char *path)
{
    const char *file = path_join(arena, path, MACHINE_FILE);
    const cJSON *machine = path_is_file(file) ? peek_json(arena, file) : NULL;

    return json_string(machine, "machine") && json_member(machine, "version");
}

/* The folder itself where it is one machine's, else those of its subfolders that are. */
static struct strings machine_folders(struct arena *arena, const char *path)
{
    struct strings folders = { 0 };
    struct strings names = { 0 };
    struct error ignored = { 0 };

    if (is_machine_folder(arena, path))
        strings_add(arena, &folders, path);
    else if (path_is_file(path_join(arena, path, ASV_INDEX)))
        folder_list(arena, path, &names, &ignored);
    error_clear(&ignored);
    for (size_t i = 0; i < names.count; i++)
        if (is_machine_folder(arena, path_join(arena, path, names.items[i])))
            strings_add(arena, &folders, path_join(arena, path, names.items[i]));
    return folders;
}

static bool recognises(struct arena *scratch, const char *path)
{
    return machine_folders(scratch, path).count > 0;
}

static bool list_results(struct arena *arena, const struct strings *folders, struct strings *files,
                         struct error *err)
{
    for (size_t i = 0; i < folders->count; i++) {
        struct strings names;

        if (!folder_list(arena, folders->items[i], &names, err))
            return false;
        for (size_t k = 0; k < names.count; k++)
            if (text_ends_with(names.items[k], ".json") && names.items[k][0] != '.' &&
                !text_equal(names.items[k], MACHINE_FILE))
                strings_add(arena, files, path_join(arena, folders->items[i], names.items[k]));
    }
    return true;
}

/* The results of a single commit are those of the run that ingests them. */
static bool has_several_commits(const struct strings *files)
{
    for (size_t i = 1; i < files->count; i++) {
        const char *first = path_base_name(files->items[0]);

        if (strncmp(first, path_base_name(files->items[i]), strcspn(first, "-") + 1) != 0)
            return true;
    }
    return false;
}

/* It depends on this file alone, so that importing a folder that has grown adds only the new. */
static const char *run_id_of(struct arena *arena, const cJSON *document)
{
    return arena_printf(arena, "asv-%.8s-%016" PRIx64, json_string(document, "commit_hash"),
                        hash_text(json_text(arena, document)));
}

static bool read_file(struct reader *reader, const char *path, const cJSON *index, bool is_history,
                      struct error *err)
{
    struct arena *lasting = reader->scratch;
    struct arena own = { 0 };
    const cJSON *document = NULL;
    bool ok = reader_load_json(reader, &own, path, &document, err);

    reader->scratch = &own;
    if (ok && !asv_is_results(document)) {
        reader_warn(reader, "it is not a result file, and is left out");
    } else if (ok) {
        reader->run.run_id = is_history ? run_id_of(&own, document) : NULL;
        ok = asv_read_results(reader, document, index, err) || error_wrap(err, "\"%s\"", path);
    }
    reader->scratch = lasting;
    arena_release(&own);
    return ok;
}

static bool parse(struct reader *reader, const char *path, struct error *err)
{
    struct strings folders = machine_folders(reader->scratch, path);
    struct strings files = { 0 };
    const cJSON *index = NULL;
    const char *index_path =
        path_join(reader->scratch, path,
                  is_machine_folder(reader->scratch, path) ? "../" ASV_INDEX : ASV_INDEX);

    if (!list_results(reader->scratch, &folders, &files, err) ||
        (path_is_file(index_path) &&
         !reader_load_json(reader, reader->scratch, index_path, &index, err)))
        return false;

    bool is_history = has_several_commits(&files);

    for (size_t i = 0; i < files.count; i++)
        if (!read_file(reader, files.items[i], index, is_history, err))
            return false;
    return true;
}

const struct format asv_folder_format = {
    .name = "asv-folder",
    .source = ASV_SOURCE,
    .title = "asv's results folder",
    .command = "asv run, then benchgate import .asv/results",
    .recognises_folder = recognises,
    .parse_folder = parse,
};
