#include "trends/measured.h"

#include "gate/runs.h"

struct measured measured_of(struct arena *arena, const struct rows *history)
{
    struct measured measured = { 0 };
    size_t runs = 0;

    for (size_t i = 0; i < history->count; i++) {
        const struct provenance *run = history->items[i].run;

        if (i > 0 && runs_are_same(run, history->items[i - 1].run))
            continue;
        if (i == 0 || !run->sha || !text_equal(run->sha, history->items[i - 1].run->sha)) {
            if (run->sha)
                map_put(arena, &measured.numbers, run->sha, measured.count);
            *ARENA_PUSH(arena, measured.items, measured.count) =
                (struct measured_commit){ run, i, runs, run->run_at };
        }
        runs++;
    }
    *ARENA_PUSH(arena, measured.items, measured.count) =
        (struct measured_commit){ NULL, history->count, runs, INT64_MAX };
    for (size_t i = --measured.count; i-- > 0;)
        if (measured.items[i].time > measured.items[i + 1].time)
            measured.items[i].time = measured.items[i + 1].time;
    return measured;
}

size_t measured_of_row(const struct measured *measured, size_t row)
{
    size_t low = 0;
    size_t high = measured->count;

    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;

        *(measured->items[middle].first_row <= row ? &low : &high) = middle;
    }
    return low;
}

size_t measured_before(const struct measured *measured, int64_t time)
{
    size_t count = 0;

    while (count < measured->count && measured->items[count].time < time)
        count++;
    return count;
}

size_t measured_find(const struct measured *measured, const char *sha, int64_t time)
{
    size_t number;

    return sha && map_get(&measured->numbers, sha, &number) ? number
                                                            : measured_before(measured, time);
}

struct rows measured_rows(const struct measured *measured, const struct rows *history, size_t first,
                          size_t end)
{
    size_t start = measured->items[first].first_row;

    if (first >= end)
        return (struct rows){ 0 };
    return (struct rows){ history->items + start, measured->items[end].first_row - start };
}
