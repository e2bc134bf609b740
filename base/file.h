/* Whole files and folders. Errors name the path and the system's reason. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/error.h"
#include "base/text.h"

#define FILE_SIZE_LIMIT ((size_t)1 << 30)

/* Always followed by a NUL, which `size` does not count. */
struct bytes {
    char *data;
    size_t size;
};

/* "-" is standard input. More than FILE_SIZE_LIMIT is refused. */
bool file_read(struct arena *arena, const char *path, struct bytes *out, struct error *err);

/* A regular file is replaced in one step, so that no reader sees half of it. */
bool file_write(const char *path, const void *data, size_t size, struct error *err);
bool file_append(const char *path, const void *data, size_t size, struct error *err);

bool path_exists(const char *path);
/* Not a folder, a pipe or a device. */
bool path_is_file(const char *path);
bool path_is_folder(const char *path);
char *path_join(struct arena *arena, const char *folder, const char *name);
const char *path_base_name(const char *path);
char *path_folder(struct arena *arena, const char *path);

/* Makes missing parents too. */
bool folder_create(const char *path, unsigned mode, struct error *err);
/* The entries' names in byte order, without "." and "..". */
bool folder_list(struct arena *arena, const char *path, struct strings *names, struct error *err);

#endif
