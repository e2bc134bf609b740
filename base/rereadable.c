#include "base/rereadable.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void close_file(void *file)
{
    fclose(file);
}

bool file_make_rereadable(struct arena *arena, const char **path, const struct bytes *content,
                          struct error *err)
{
    bool is_stdin = text_equal(*path, "-");
    struct stat status;

    if (!is_stdin && stat(*path, &status) == 0 && S_ISREG(status.st_mode))
        return true;

    FILE *copy = tmpfile();

    if (copy)
        arena_defer(arena, close_file, copy);
    if (!copy || fwrite(content->data, 1, content->size, copy) != content->size ||
        fflush(copy) != 0 || lseek(fileno(copy), 0, SEEK_SET) != 0 ||
        (is_stdin && dup2(fileno(copy), STDIN_FILENO) < 0))
        return error_set(err, ERROR_SERVICE, "could not keep a copy of \"%s\": %s", *path,
                         strerror(errno));
    if (!is_stdin)
        *path = arena_printf(arena, "/dev/fd/%d", fileno(copy));
    return true;
}
