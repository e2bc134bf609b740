#include "ingester/file_labels.h"

#include "base/file.h"
#include "base/key.h"
#include "base/map.h"

void filed_benchmarks_add(struct arena *arena, struct filed_benchmarks *list, const char *path,
                          const char *name, const cJSON *result)
{
    *ARENA_PUSH(arena, list->items, list->count) =
        (struct filed_benchmark){ path, name, result, NULL };
}

/* The length of the folders that both paths start with, up to `limit`. */
static size_t shared_folders(const char *a, const char *b, size_t limit)
{
    size_t length = 0;

    for (size_t i = 0; i < limit && a[i] == b[i]; i++)
        if (a[i] == '/')
            length = i + 1;
    return length;
}

void filed_benchmarks_label(struct arena *arena, struct filed_benchmarks *list)
{
    struct namesakes {
        const char *path;
        size_t shared;
    };
    struct namesakes *groups = ARENA_ARRAY(arena, struct namesakes, list->count);
    size_t *group_of = ARENA_ARRAY(arena, size_t, list->count);
    struct map names = { 0 };

    for (size_t i = 0; i < list->count; i++) {
        const char *path = list->items[i].path;
        const char *file = path_base_name(path);

        group_of[i] = map_intern(arena, &names, ARENA_KEY(arena, file, list->items[i].name));

        struct namesakes *group = &groups[group_of[i]];

        if (!group->path)
            *group = (struct namesakes){ path, (size_t)(file - path) };
        group->shared = shared_folders(group->path, path, group->shared);
    }
    for (size_t i = 0; i < list->count; i++) {
        struct filed_benchmark *item = &list->items[i];
        const char *label = item->path + groups[group_of[i]].shared;

        item->name = item->name ? arena_printf(arena, "%s > %s", label, item->name) : label;
    }
}
