#include "measure/fresh_output.h"

#include <math.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/map.h"
#include "base/sha256.h"
#include "base/timestamp.h"

enum { DEEPEST_FOLDER = 16 };

/* File times come from a clock that ticks as seldom as every 10 ms. */
#define FILE_CLOCK_TICK 0.011

/* Times are seconds since the epoch. */
struct walk {
    struct arena *arena;
    double since;
    double newest;
    struct strings newer; /* the files written after `since` */
};

/* What cannot be listed or read here is left for the ingester to complain of. */
static void visit(struct walk *walk, const char *path, int depth)
{
    struct stat status;
    struct strings names = { 0 };
    struct error unreadable = { 0 };

    if (stat(path, &status) != 0)
        return;

    double written = (double)status.st_ctim.tv_sec + (double)status.st_ctim.tv_nsec * 1e-9;

    walk->newest = fmax(walk->newest, written);
    if (S_ISREG(status.st_mode) && written > walk->since)
        strings_add(walk->arena, &walk->newer, path);
    if (S_ISDIR(status.st_mode) && depth < DEEPEST_FOLDER &&
        !folder_list(walk->arena, path, &names, &unreadable))
        error_clear(&unreadable);
    for (size_t i = 0; i < names.count; i++)
        visit(walk, path_join(walk->arena, path, names.items[i]), depth + 1);
}

double fresh_output_mark(struct arena *arena, const char *path)
{
    struct walk walk = { .arena = arena, .since = INFINITY };

    visit(&walk, path, 0);

    double age = (double)timestamp_now() / (double)MICROSECONDS_PER_SECOND - walk.newest;
    /* Some file systems keep whole seconds only. */
    double tick = walk.newest == floor(walk.newest) ? 1 + FILE_CLOCK_TICK : FILE_CLOCK_TICK;

    if (age < tick)
        sleep_seconds(fmin(tick - age, tick));
    return walk.newest;
}

static struct map checksums_of(struct arena *arena, const struct strings *paths)
{
    struct map checksums = { 0 };

    for (size_t i = 0; i < paths->count; i++) {
        struct arena scratch = { 0 };
        struct error unreadable = { 0 };
        struct bytes bytes;

        if (file_read(&scratch, paths->items[i], &bytes, &unreadable))
            map_intern(arena, &checksums, sha256_text(&scratch, bytes.data, bytes.size));
        error_clear(&unreadable);
        arena_release(&scratch);
    }
    return checksums;
}

static bool is_from(const struct row *row, const struct map *checksums)
{
    return !row->file || !row->file->sha256 || map_get(checksums, row->file->sha256, NULL);
}

bool fresh_output_read(struct arena *arena, const char *path, double mark,
                       const struct ingest_options *options, struct ingested *out,
                       struct error *err)
{
    struct walk walk = { .arena = arena, .since = mark };

    visit(&walk, path, 0);
    if (walk.newer.count && !ingest_paths(arena, &(struct strings){ &path, 1 }, options, out, err))
        return false;
    if (path_is_folder(path)) {
        struct map checksums = checksums_of(arena, &walk.newer);
        struct rows fresh = { 0 };

        for (size_t i = 0; i < out->rows.count; i++)
            if (is_from(&out->rows.items[i], &checksums))
                rows_add(arena, &fresh, &out->rows.items[i]);
        out->rows = fresh;
    }
    return out->rows.count || error_set(err, ERROR_INPUT, "it wrote no results to \"%s\"", path);
}
