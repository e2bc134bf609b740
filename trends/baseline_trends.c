#include "trends/baseline_trends.h"

enum { SERIES_KEY = KEY_METRIC | KEY_VERSION | KEY_HOST };

/* A timeline is found by any name and host that it has had. */
static size_t *match_results(struct arena *arena, const struct verdict *verdict,
                             const struct timelines *timelines)
{
    size_t *matches = ARENA_ARRAY(arena, size_t, verdict->count);
    struct arena scratch = { 0 };
    struct map indexes = { 0 };
    struct buf key = { 0 };

    for (size_t i = 0; i < timelines->count; i++)
        for (size_t k = 0; k < timelines->items[i].count; k++)
            if (!map_get(&indexes, row_key(&key, timelines->items[i].points[k].row, SERIES_KEY),
                         NULL))
                map_put(&scratch, &indexes, arena_strdup(&scratch, key.data), i);
    for (size_t i = 0; i < verdict->count; i++) {
        const struct series_rows *past = &verdict->results[i].past;

        if (!past->count ||
            !map_get(&indexes, row_key(&key, past->items[past->count - 1], SERIES_KEY),
                     &matches[i]))
            matches[i] = NO_TIMELINE;
    }
    buf_release(&key);
    arena_release(&scratch);
    return matches;
}

struct baseline_trends baseline_trends_of(struct arena *arena, const struct verdict *verdict,
                                          const struct rows *baseline, const struct policy *policy)
{
    struct timelines timelines = timelines_of(arena, baseline, policy);
    const size_t *matches = match_results(arena, verdict, &timelines);
    bool *wanted = ARENA_ARRAY(arena, bool, timelines.count);

    for (size_t i = 0; i < verdict->count; i++)
        if (matches[i] != NO_TIMELINE)
            wanted[matches[i]] = true;

    struct trends found = trends_find(arena, &timelines, wanted);

    return (struct baseline_trends){ found, match_results(arena, verdict, &found.timelines) };
}
