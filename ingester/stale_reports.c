#include "ingester/stale_reports.h"

#include <math.h>
#include <sys/stat.h>

#include "base/file.h"

enum { MOST_FILES_NAMED = 3 };

double file_written_at(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 ? (double)status.st_mtime : 0;
}

const char *stale_age_text(struct arena *arena, double seconds)
{
    double hours = floor(seconds / 3600);

    return hours < 48 ? arena_printf(arena, "%.0f hours", hours)
                      : arena_printf(arena, "%.0f days", floor(hours / 24));
}

const char *stale_reports_warning(struct arena *arena, const char *folder,
                                  const struct strings *paths)
{
    double *times = ARENA_ARRAY(arena, double, paths->count);
    double newest = 0;
    double least_gap = INFINITY;
    struct strings names = { 0 };
    size_t count = 0;

    for (size_t i = 0; i < paths->count; i++) {
        times[i] = file_written_at(paths->items[i]);
        newest = fmax(newest, times[i]);
    }
    for (size_t i = 0; i < paths->count; i++) {
        if (newest - times[i] < STALE_SECONDS)
            continue;
        least_gap = fmin(least_gap, newest - times[i]);
        if (count++ < MOST_FILES_NAMED)
            strings_note(arena, &names, "\"%s\"", path_base_name(paths->items[i]));
    }
    if (count == 0)
        return NULL;
    return arena_printf(arena,
                        "%s: %zu of %zu reports may be stale, being at least %s older than the "
                        "newest: %s%s; empty the folder before each run",
                        folder, count, paths->count, stale_age_text(arena, least_gap),
                        strings_join(arena, &names, ", "), count > names.count ? " and more" : "");
}
