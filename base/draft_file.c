#include "base/draft_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <zlib.h>

#include "base/text.h"

struct draft_file {
    const char *path;
    const char *draft; /* NULL where the path itself is written, and once it is renamed */
    gzFile stream;
};

static bool refuse(const struct draft_file *file, struct error *err)
{
    return error_set(err, ERROR_INPUT, "could not write \"%s\": %s", file->path, strerror(errno));
}

static void discard(void *handle)
{
    const struct draft_file *file = handle;

    if (file->stream)
        gzclose(file->stream);
    if (file->draft)
        unlink(file->draft);
}

bool draft_file_open(struct arena *arena, const char *path, struct draft_file **out,
                     struct error *err)
{
    struct draft_file *file = ARENA_NEW(arena, struct draft_file);
    struct stat status;

    /* Renaming over a device, a pipe or a link would replace it. */
    if (lstat(path, &status) != 0 || S_ISREG(status.st_mode))
        file->draft = arena_printf(arena, "%s.%ld.part", path, (long)getpid());
    file->path = path;
    file->stream = gzopen(text_or(file->draft, path), text_ends_with(path, ".gz") ? "we" : "wTe");
    *out = file;
    if (!file->stream)
        return refuse(file, err);
    arena_defer(arena, discard, file);
    return true;
}

bool draft_file_add(struct draft_file *file, struct buf *text, struct error *err)
{
    size_t length = text->length;
    bool ok = gzfwrite(buf_text(text), 1, length, file->stream) == length;

    buf_set_length(text, 0);
    return ok || refuse(file, err);
}

bool draft_file_finish(struct draft_file *file, struct error *err)
{
    int status = gzclose(file->stream);

    file->stream = NULL;
    if (status != Z_OK || (file->draft && rename(file->draft, file->path) != 0))
        return refuse(file, err);
    file->draft = NULL;
    return true;
}
