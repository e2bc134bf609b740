#include "store/transfer/records.h"

const char *const record_kinds[] = {
    [RECORD_SERIES] = "series",
    [RECORD_COMMIT] = "commit",
    [RECORD_RUN] = "run",
    [RECORD_ROW] = "row",
    [RECORD_ACCEPTANCE] = "acceptance",
    [RECORD_VERDICT] = "verdict",
    [RECORD_PROFILE] = "profile",
    [RECORD_ROUND] = "round",
    [RECORD_REPLACEMENT] = "replacement",
    [RECORD_REGRESSION] = "regression",
    [RECORD_REPORT] = "report",
};

const char *records_in_words(struct arena *arena, const size_t *counts)
{
    struct strings phrases = { 0 };

    for (size_t kind = 0; kind < RECORD_KIND_COUNT; kind++)
        if (counts[kind])
            strings_note(arena, &phrases, "%zu %s%s", counts[kind], record_kinds[kind],
                         kind == RECORD_SERIES ? "" : text_plural(counts[kind]));
    if (phrases.count < 2)
        return phrases.count ? phrases.items[0] : "nothing";

    const char *last = phrases.items[--phrases.count];

    return arena_printf(arena, "%s and %s", strings_join(arena, &phrases, ", "), last);
}
