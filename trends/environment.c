#include "trends/environment.h"

/* Commits each way over which a change must last, so that hosts that take turns are no change. */
enum { LASTING_COMMITS = 10 };

static bool changes_for_good(const struct log_series *logs, enum environment_field field,
                             size_t index)
{
    struct environment_change change;
    size_t exceptions = 0;
    size_t repeats = 0;

    if (!environment_changed(field, logs->rows[index - 1], logs->rows[index], &change))
        return false;
    for (size_t away = 1; away < LASTING_COMMITS; away++) {
        const char *earlier =
            away < index ? environment_value(logs->rows[index - 1 - away], field) : NULL;
        const char *later = index + away < logs->sequence.count
                                ? environment_value(logs->rows[index + away], field)
                                : NULL;

        exceptions += text_equal(earlier, change.after) || text_equal(later, change.before);
        repeats += text_equal(earlier, change.before) || text_equal(later, change.after);
    }
    /*
     * A roll-out reaches some runners before others; a label that is new every time says nothing.
     */
    return exceptions <= 2 && repeats >= 2;
}

struct environment_changes environment_changes_within(struct arena *arena,
                                                      const struct log_series *logs,
                                                      size_t earliest, size_t latest)
{
    struct environment_changes found = { 0 };

    for (enum environment_field field = 0; field < ENVIRONMENT_FIELD_COUNT; field++) {
        /* A new host brings a new processor; that need not be said twice. */
        if (field == ENVIRONMENT_CPU && found.count > 0)
            continue;
        for (size_t index = earliest > 1 ? earliest - 1 : 1;
             index <= latest + 1 && index < logs->sequence.count; index++) {
            if (!changes_for_good(logs, field, index))
                continue;
            environment_changed(field, logs->rows[index - 1], logs->rows[index],
                                ARENA_PUSH(arena, found.items, found.count));
            break;
        }
    }
    return found;
}

struct strings environment_texts(struct arena *arena, const struct environment_changes *changes)
{
    struct strings clauses = { 0 };

    for (size_t i = 0; i < changes->count; i++)
        strings_note(arena, &clauses, "coincides with a change of %s: %s → %s",
                     changes->items[i].title, changes->items[i].before, changes->items[i].after);
    return clauses;
}
