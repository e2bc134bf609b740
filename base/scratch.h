/* Temporary folders that go away however this process ends. */
#ifndef BASE_SCRATCH_H
#define BASE_SCRATCH_H

#include "base/error.h"

/* A new private folder under TMPDIR, as a real path. It is removed when the arena is released. */
bool scratch_create(struct arena *arena, const char **path, struct error *err);

/* Removes a file, or a folder with all that is in it. That there is none is no error. */
bool path_remove_all(const char *path, struct error *err);

#endif
