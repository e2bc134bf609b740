#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buf.h"

enum { READ_STEP = 1 << 16 };

static bool refuse(const char *action, const char *path, struct error *err)
{
    return error_set(err, ERROR_INPUT, "could not %s \"%s\": %s", action, path, strerror(errno));
}

static bool refuse_size(const char *path, struct error *err)
{
    return error_set(err, ERROR_INPUT, "cannot read \"%s\": it is over the limit of 1 GiB", path);
}

static bool read_all(int descriptor, const char *path, struct buf *content, struct error *err)
{
    struct stat status;

    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        if ((size_t)status.st_size > FILE_SIZE_LIMIT)
            return refuse_size(path, err);
        buf_reserve(content, (size_t)status.st_size + READ_STEP);
    }
    while (content->length <= FILE_SIZE_LIMIT) {
        char *end = buf_reserve(content, READ_STEP);
        ssize_t count = read(descriptor, end, content->capacity - content->length - 1);

        if (count == 0)
            return true;
        if (count < 0 && errno != EINTR)
            return refuse("read", path, err);
        if (count > 0)
            buf_set_length(content, content->length + (size_t)count);
    }
    return refuse_size(path, err);
}

bool file_read(struct arena *arena, const char *path, struct bytes *out, struct error *err)
{
    bool is_stdin = strcmp(path, "-") == 0;
    int descriptor = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    struct buf content = { 0 };

    if (descriptor < 0)
        return refuse("open", path, err);

    bool ok = read_all(descriptor, path, &content, err);

    if (!is_stdin)
        close(descriptor);
    out->size = content.length;
    out->data = buf_finish(&content, arena);
    return ok;
}

/* On failure errno says why. */
static bool write_to(const char *path, int flags, const char *data, size_t size)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);

    while (descriptor >= 0 && size) {
        ssize_t count = write(descriptor, data, size);

        if (count < 0 && errno != EINTR) {
            int cause = errno;

            close(descriptor);
            errno = cause;
            return false;
        }
        data += count > 0 ? count : 0;
        size -= count > 0 ? (size_t)count : 0;
    }
    return descriptor >= 0 && close(descriptor) == 0;
}

bool file_write(const char *path, const void *data, size_t size, struct error *err)
{
    struct stat status;

    /* Renaming over a device, a pipe or a link would replace it. */
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return write_to(path, O_TRUNC, data, size) || refuse("write", path, err);

    struct arena scratch = { 0 };
    const char *draft = arena_printf(&scratch, "%s.%ld.part", path, (long)getpid());
    bool ok = (write_to(draft, O_EXCL, data, size) && rename(draft, path) == 0) ||
              refuse("write", path, err);

    if (!ok)
        unlink(draft);
    arena_release(&scratch);
    return ok;
}

bool file_append(const char *path, const void *data, size_t size, struct error *err)
{
    return write_to(path, O_APPEND, data, size) || refuse("write", path, err);
}

bool path_exists(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0;
}

bool path_is_file(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool path_is_folder(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

char *path_join(struct arena *arena, const char *folder, const char *name)
{
    return arena_printf(arena, "%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", name);
}

const char *path_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

char *path_folder(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');

    if (!slash)
        return arena_strdup(arena, ".");
    return arena_strndup(arena, path, slash == path ? 1 : (size_t)(slash - path));
}

bool folder_create(const char *path, unsigned mode, struct error *err)
{
    if (path_is_folder(path))
        return true;

    struct arena scratch = { 0 };
    const char *parent = path_folder(&scratch, path);
    bool ok = path_exists(parent) || text_equal(parent, path) || folder_create(parent, 0777, err);

    arena_release(&scratch);
    if (ok && mkdir(path, (mode_t)mode) != 0 && !(errno == EEXIST && path_is_folder(path)))
        return refuse("create folder", path, err);
    return ok;
}

bool folder_list(struct arena *arena, const char *path, struct strings *names, struct error *err)
{
    DIR *folder = opendir(path);

    *names = (struct strings){ 0 };
    if (!folder)
        return refuse("open folder", path, err);
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
            strings_add(arena, names, arena_strdup(arena, entry->d_name));
    closedir(folder);
    strings_sort(names);
    return true;
}
