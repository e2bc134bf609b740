/* Writing files into a folder that may hold other people's, which are never touched. */
#ifndef BASE_OWNED_FOLDER_H
#define BASE_OWNED_FOLDER_H

#include "base/error.h"
#include "base/text.h"

struct folder_file {
    const char *path; /* within the folder */
    const char *text;
};

struct folder_files {
    struct folder_file *items;
    size_t count;
};

/*
 * Writes the files and removes those that an earlier call wrote and this one does not. The file
 * called `list_name` keeps their checksums, so one that was edited since is somebody else's. If
 * such a file is in the way, that is an ERROR_INPUT and nothing is changed.
 */
bool owned_folder_write(const char *folder, const char *list_name, const struct folder_files *files,
                        struct error *err);

#endif
