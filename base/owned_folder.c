#include "base/owned_folder.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/file.h"
#include "base/map.h"
#include "base/sha256.h"

#define LIST_HEADING "# benchgate wrote these files, and replaces or removes no others."

enum { CHECKSUM_DIGITS = 64 };

struct update {
    struct arena arena;
    const char *folder;
    const char *list_path;
    /* Lines as sha256sum writes them. */
    struct strings old_lines;
    struct strings new_lines;
    struct map is_old;
};

static const char *line_of(struct arena *arena, const char *path, const char *data, size_t size)
{
    return arena_printf(arena, "%s  %s", sha256_text(arena, data, size), path);
}

/* NULL if nothing is there, and a line that no list has if it is not a plain file. */
static const char *line_on_disk(struct update *update, const char *path)
{
    struct arena scratch = { 0 };
    const char *whole = path_join(&scratch, update->folder, path);
    struct error ignored = { 0 };
    struct stat status;
    struct bytes bytes;
    const char *line = NULL;

    if (lstat(whole, &status) == 0)
        line = S_ISREG(status.st_mode) && file_read(&scratch, whole, &bytes, &ignored)
                   ? line_of(&update->arena, path, bytes.data, bytes.size)
                   : "";
    error_clear(&ignored);
    arena_release(&scratch);
    return line;
}

static bool refuse_foreign(const char *path, struct error *err)
{
    error_record(err, ERROR_INPUT,
                 "cannot replace \"%s\": benchgate did not write it, or it was edited since", path);
    return error_hint(err, "move it away, or choose another folder; nothing was changed");
}

static bool read_list(struct update *update, struct error *err)
{
    struct stat status;
    struct bytes bytes;

    if (lstat(update->list_path, &status) != 0)
        return true;
    if (!S_ISREG(status.st_mode))
        return refuse_foreign(update->list_path, err);
    if (!file_read(&update->arena, update->list_path, &bytes, err))
        return false;
    if (!text_starts_with(bytes.data, LIST_HEADING))
        return refuse_foreign(update->list_path, err);

    struct strings lines = text_words(&update->arena, bytes.data, "\r\n");

    for (size_t i = 1; i < lines.count; i++) {
        if (strlen(lines.items[i]) <= CHECKSUM_DIGITS + 2 || strstr(lines.items[i], ".."))
            continue;
        strings_add(&update->arena, &update->old_lines, lines.items[i]);
        map_put(&update->arena, &update->is_old, lines.items[i], 0);
    }
    return true;
}

static bool write_list(struct update *update, bool with_old, struct error *err)
{
    struct buf text = { 0 };

    buf_add(&text, LIST_HEADING "\n");
    for (size_t i = 0; i < update->new_lines.count; i++)
        buf_printf(&text, "%s\n", update->new_lines.items[i]);
    for (size_t i = 0; with_old && i < update->old_lines.count; i++)
        buf_printf(&text, "%s\n", update->old_lines.items[i]);

    bool ok = file_write(update->list_path, text.data, text.length, err);

    buf_release(&text);
    return ok;
}

static bool remove_stale(struct update *update, const struct map *current, struct error *err)
{
    for (size_t i = 0; i < update->old_lines.count; i++) {
        const char *line = update->old_lines.items[i];
        const char *path = line + CHECKSUM_DIGITS + 2;
        const char *whole = path_join(&update->arena, update->folder, path);

        if (!map_get(current, path, NULL) && text_equal(line, line_on_disk(update, path)) &&
            unlink(whole) != 0)
            return error_set(err, ERROR_INPUT, "could not remove \"%s\": %s", whole,
                             strerror(errno));
    }
    return true;
}

static bool write_all(struct update *update, const struct folder_files *files, struct error *err)
{
    struct arena *arena = &update->arena;
    bool *is_there = ARENA_ARRAY(arena, bool, files->count);
    struct map current = { 0 };

    for (size_t i = 0; i < files->count; i++) {
        const struct folder_file *file = &files->items[i];
        const char *line = line_of(arena, file->path, file->text, strlen(file->text));
        const char *found = line_on_disk(update, file->path);

        is_there[i] = text_equal(found, line);
        if (found && !is_there[i] && !map_get(&update->is_old, found, NULL))
            return refuse_foreign(path_join(arena, update->folder, file->path), err);
        strings_add(arena, &update->new_lines, line);
        map_put(arena, &current, file->path, i);
    }
    /* While both versions are listed, an interrupted update leaves no file that looks foreign. */
    if (!folder_create(update->folder, 0777, err) || !write_list(update, true, err))
        return false;
    for (size_t i = 0; i < files->count; i++) {
        const char *path = path_join(arena, update->folder, files->items[i].path);
        const char *text = files->items[i].text;

        if (!is_there[i] && !(folder_create(path_folder(arena, path), 0777, err) &&
                              file_write(path, text, strlen(text), err)))
            return false;
    }
    return remove_stale(update, &current, err) && write_list(update, false, err);
}

bool owned_folder_write(const char *folder, const char *list_name, const struct folder_files *files,
                        struct error *err)
{
    struct update update = { .folder = folder };

    update.list_path = path_join(&update.arena, folder, list_name);

    bool ok = read_list(&update, err) && write_all(&update, files, err);

    arena_release(&update.arena);
    return ok;
}
