#include "explain/attachments.h"

#include <string.h>

#include "base/file.h"
#include "base/json_parse.h"
#include "explain/profile_json.h"

/* Also ends a loop of symbolic links. */
enum { FOLDER_DEPTH_LIMIT = 4, CHOICES_NAMED = 5 };

/* Counts that go with a benchmark are taken for its time, unless the file's name says otherwise. */
static bool load(struct arena *arena, const char *path, const char *encoding,
                 const char *sample_type, struct attachment *attachment, struct error *err)
{
    if (!profile_load(arena, path, encoding, sample_type, &attachment->profile, err))
        return false;
    if (attachment->row && text_equal(attachment->profile.kind, UNLABELLED_KIND))
        attachment->profile.kind = kind_of_file(path_base_name(path));
    return true;
}

static bool is_taken(const struct attachments *attachments, const struct attachment *newcomer)
{
    for (size_t i = 0; i < attachments->count; i++) {
        const struct attachment *other = &attachments->items[i];

        if (newcomer->row && other->row == newcomer->row &&
            text_equal(other->profile.kind, newcomer->profile.kind))
            return true;
    }
    return false;
}

static void add(struct arena *arena, struct attachments *attachments,
                const struct attachment *attachment)
{
    *ARENA_PUSH(arena, attachments->items, attachments->count) = *attachment;
    for (size_t i = 0; i < attachment->profile.warnings.count; i++)
        strings_add(arena, &attachments->warnings, attachment->profile.warnings.items[i]);
}

/* Both a name and a path may hold "=", so the split is the first that leaves a file. */
static const char *find_equals_sign(const char *assignment)
{
    for (const char *at = strchr(assignment, '='); at; at = strchr(at + 1, '='))
        if (path_exists(at + 1))
            return at;
    return strrchr(assignment, '=');
}

static bool refuse_unknown(struct arena *arena, const struct benchmarks *benchmarks,
                           const char *wanted, struct error *err)
{
    struct strings scenarios = { 0 };

    for (size_t i = 0; i < benchmarks->count; i++)
        strings_add(arena, &scenarios, benchmarks->items[i].rows[0]->scenario);

    const char *closest = text_closest(wanted, &scenarios);

    error_record(err, ERROR_INPUT, "the results have no scenario \"%s\" for the profile", wanted);
    if (closest)
        return error_hint(err, "did you mean \"%s\"?", closest);
    return error_hint(err, "benchgate ingest --dry-run lists the benchmarks");
}

static bool refuse_ambiguous(struct arena *arena, const struct rows *named, const char *wanted,
                             struct error *err)
{
    struct strings choices = { 0 };

    for (size_t i = 0; i < named->count && i < CHOICES_NAMED; i++)
        strings_note(arena, &choices, "\"%s@%s\"", named->items[i].scenario,
                     named->items[i].runtime);
    error_record(err, ERROR_INPUT, "\"%s\" names %zu benchmarks, and a profile is of one", wanted,
                 named->count);
    return error_hint(err, "say which, as in %s", strings_join(arena, &choices, " or "));
}

bool attach_named(struct arena *arena, const struct benchmarks *benchmarks, const char *assignment,
                  struct attachments *attachments, struct error *err)
{
    const char *sign = find_equals_sign(assignment);

    if (!sign || sign == assignment || !sign[1])
        return error_set(err, ERROR_USAGE, "--profile takes SCENARIO=FILE, not \"%s\"", assignment);

    const char *wanted = arena_strndup(arena, assignment, (size_t)(sign - assignment));
    struct rows named = benchmarks_named(arena, benchmarks, wanted);

    if (named.count == 0)
        return refuse_unknown(arena, benchmarks, wanted, err);
    if (named.count > 1)
        return refuse_ambiguous(arena, &named, wanted, err);

    struct attachment attachment = {
        .row = benchmark_main_row(benchmarks_find(arena, benchmarks, named.items)),
    };

    if (!load(arena, sign + 1, attachments->encoding, NULL, &attachment, err))
        return false;
    if (is_taken(attachments, &attachment))
        return error_set(err, ERROR_INPUT, "scenario \"%s\" was given two %s profiles", wanted,
                         attachment.profile.kind);
    add(arena, attachments, &attachment);
    return true;
}

bool attach_saved(struct arena *arena, const struct benchmarks *benchmarks, const struct row *row,
                  const char *content, struct attachments *attachments, struct error *err)
{
    const struct row *latest = benchmark_main_row(benchmarks_find(arena, benchmarks, row));
    bool is_latest = text_equal(latest->run->run_id, row->run->run_id);
    struct attachment attachment = { .row = is_latest ? latest : row };
    const cJSON *object;

    if (!json_parse(arena, content, strlen(content), &object, err) ||
        !profile_from_json(arena, row->file->name, object, &attachment.profile, err))
        return false;
    if (!is_taken(attachments, &attachment))
        add(arena, attachments, &attachment);
    return true;
}

static bool was_added(const struct attachments *attachments, const char *path)
{
    for (size_t i = 0; i < attachments->count; i++)
        if (text_equal(attachments->items[i].profile.name, path))
            return true;
    return false;
}

void attach_found(struct arena *arena, const struct benchmarks *benchmarks, const char *path,
                  struct attachments *attachments)
{
    if (was_added(attachments, path))
        return;

    struct arena scratch = { 0 };
    const char *stem = profile_file_stem(&scratch, path_base_name(path));
    struct error err = { 0 };
    struct attachment attachment = { .row = benchmark_of_file(&scratch, benchmarks, stem) };
    /* benchprof subtracts two snapshots, after which the memory in use means nothing. */
    bool is_difference = attachment.row && text_equal(attachment.row->source, "benchprof") &&
                         text_starts_with(stem, "allocs_");

    if (!load(arena, path, attachments->encoding, is_difference ? "alloc_space" : NULL, &attachment,
              &err))
        strings_note(arena, &attachments->warnings, "%s", err.message);
    else if (!is_taken(attachments, &attachment))
        add(arena, attachments, &attachment);
    else
        strings_note(arena, &attachments->warnings, "left out \"%s\": %s has another %s profile",
                     path, benchmark_label(arena, attachment.row), attachment.profile.kind);
    error_clear(&err);
    arena_release(&scratch);
}

static bool search_folder(struct arena *arena, const char *folder, size_t depth,
                          struct strings *files, struct error *err)
{
    struct strings names = { 0 };

    if (!folder_list(arena, folder, &names, err))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *path = path_join(arena, folder, names.items[i]);

        if (names.items[i][0] == '.' || text_equal(names.items[i], "node_modules"))
            continue;
        if (!path_is_folder(path)) {
            if (profile_file_stem(arena, names.items[i]))
                strings_add(arena, files, path);
        } else if (depth < FOLDER_DEPTH_LIMIT &&
                   !search_folder(arena, path, depth + 1, files, err)) {
            return false;
        }
    }
    return true;
}

bool find_profile_files(struct arena *arena, const char *path, struct strings *files,
                        struct error *err)
{
    if (path_is_folder(path))
        return search_folder(arena, path, 0, files, err);
    if (text_equal(path_base_name(path), "benchprof_results.json"))
        return search_folder(arena, path_folder(arena, path), FOLDER_DEPTH_LIMIT, files, err);
    return true;
}
