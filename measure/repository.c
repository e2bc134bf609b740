#include "measure/repository.h"

#include <string.h>

#include "base/escape.h"
#include "base/map.h"
#include "measure/shell.h"

static bool refuse(struct arena *arena, const struct process_result *result, struct error *err)
{
    struct strings lines = text_split(arena, text_trim(arena, result->errors.data), '\n');
    const char *said = lines.items[lines.count - 1];

    for (size_t i = lines.count; i-- > 0;)
        said = text_or(text_after(lines.items[i], "fatal: "), said);
    return error_set(err, ERROR_SERVICE, "git says: %s",
                     text_without_passwords(arena, text_or(said, shell_ending(arena, result))));
}

bool repository_run(struct arena *arena, const char *folder, const char *index,
                    const char *const *arguments, struct bytes *out, struct error *err)
{
    struct strings argv = text_split(
        arena, "git --no-optional-locks -c core.hooksPath=/dev/null -c core.fsmonitor=false", ' ');
    struct shell shell = shell_inherit(arena);
    struct process_result result;

    while (*arguments)
        strings_add(arena, &argv, *arguments++);
    strings_add(arena, &argv, NULL);
    shell.folder = folder;
    shell_set(arena, &shell, "GIT_TERMINAL_PROMPT", "0");
    shell_set(arena, &shell, "GIT_INDEX_FILE", index);

    struct process process = shell_process(arena, &shell, NULL, "");

    process.argv = argv.items;
    if (!process_run(arena, &process, &result, err))
        return false;
    if (out)
        *out = result.out;
    return result.status == 0 || refuse(arena, &result, err);
}

const char *repository_answer(struct arena *arena, const char *folder, const char *const *arguments)
{
    struct bytes printed;
    struct error ignored = { 0 };
    bool ok = repository_run(arena, folder, NULL, arguments, &printed, &ignored);

    error_clear(&ignored);
    return ok ? text_or(text_trim(arena, printed.data), NULL) : NULL;
}

bool repository_list(struct arena *arena, const char *folder, const char *const *arguments,
                     struct strings *out, struct error *err)
{
    struct bytes printed;

    *out = (struct strings){ 0 };
    if (!repository_run(arena, folder, NULL, arguments, &printed, err))
        return false;
    for (const char *at = printed.data; at < printed.data + printed.size; at += strlen(at) + 1)
        strings_add(arena, out, at);
    return true;
}

bool repository_has(struct arena *arena, const char *folder, const char *sha)
{
    return repository_answer(arena, folder,
                             ARGUMENTS("rev-parse", "--verify", "--quiet", "--end-of-options",
                                       arena_printf(arena, "%s^{commit}", sha)));
}

/*
 * Such folders hold binaries of the head and paths into the user's tree. Build tools mark them with
 * one of these files.
 */
static bool is_build_marker(const char *path)
{
    static const char *const markers[] = { "CMakeCache.txt", "build.ninja", "CACHEDIR.TAG",
                                           "pyvenv.cfg" };

    for (size_t i = 0; i < COUNT_OF(markers); i++)
        if (text_equal(path_base_name(path), markers[i]))
            return true;
    return false;
}

static struct strings without_build_folders(struct arena *arena, const struct strings *paths)
{
    struct map marked = { 0 };
    struct strings kept = { 0 };

    for (size_t i = 0; i < paths->count; i++)
        if (is_build_marker(paths->items[i]))
            map_intern(arena, &marked, path_folder(arena, paths->items[i]));
    for (size_t i = 0; i < paths->count; i++) {
        bool is_built = is_build_marker(paths->items[i]);

        for (const char *folder = path_folder(arena, paths->items[i]);
             !is_built && !text_equal(folder, "."); folder = path_folder(arena, folder))
            is_built = map_get(&marked, folder, NULL);
        if (!is_built)
            strings_add(arena, &kept, paths->items[i]);
    }
    return kept;
}

bool repository_edits(struct arena *arena, const char *folder, struct edits *out, struct error *err)
{
    struct strings entries;

    *out = (struct edits){ 0 };
    if (!repository_list(arena, folder,
                         ARGUMENTS("status", "--porcelain", "-z", "--no-renames",
                                   "--untracked-files=all", "--ignore-submodules=none"),
                         &entries, err))
        return false;
    /* Each is a letter for the index, one for the working tree, a space and the path. */
    for (size_t i = 0; i < entries.count; i++) {
        const char *entry = entries.items[i];
        size_t length = strlen(entry + 3) - text_ends_with(entry, "/");
        bool is_removed =
            (entry[0] == 'D' || entry[1] == 'D') && entry[0] != 'U' && entry[1] != 'U';

        strings_add(arena,
                    is_removed        ? &out->removed
                    : entry[0] == '?' ? &out->untracked
                                      : &out->changed,
                    arena_strndup(arena, entry + 3, length));
    }
    out->untracked = without_build_folders(arena, &out->untracked);
    return true;
}

bool repository_changes(struct arena *arena, const char *folder, const char *base,
                        struct revision head, struct strings *out, struct error *err)
{
    struct edits edits = { 0 };
    const struct strings *lists[] = { &edits.removed, &edits.changed, &edits.untracked };

    if (!repository_list(arena, folder,
                         ARGUMENTS("diff-tree", "-r", "-z", "--name-only",
                                   "--ignore-submodules=none", base, head.sha),
                         out, err) ||
        (head.with_edits && !repository_edits(arena, folder, &edits, err)))
        return false;
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++)
            strings_add(arena, out, lists[list]->items[i]);
    return true;
}
