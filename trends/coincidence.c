#include "trends/coincidence.h"

/* Commits each way over which a change must last, so that hosts that take turns are no change. */
enum { LASTING_COMMITS = 10 };

struct circumstance {
    const char *field;
    const char *title;
    const char *(*of)(const struct row *row);
};

static const char *host_of(const struct row *row)
{
    return row->host->label;
}

static const char *processor_of(const struct row *row)
{
    return row->host->cpu_model;
}

static const char *image_of(const struct row *row)
{
    return row->host->github_image_os;
}

static const char *image_version_of(const struct row *row)
{
    return row->host->github_image_version;
}

static const char *release_of(const struct row *row)
{
    return row->host->os_release;
}

static const char *runtime_version_of(const struct row *row)
{
    return row->runtime_version;
}

static const struct circumstance circumstances[] = {
    { "host", "host", host_of },
    { "cpu_model", "processor", processor_of },
    { "github_image_os", "runner image", image_of },
    { "github_image_version", "runner image version", image_version_of },
    { "os_release", "system release", release_of },
    { "runtime_version", "runtime version", runtime_version_of },
};

static bool changes_for_good(const struct curve *curve, const struct circumstance *circumstance,
                             size_t place)
{
    const char *before = circumstance->of(curve->rows[place - 1]);
    const char *after = circumstance->of(curve->rows[place]);
    size_t strays = 0;
    size_t repeats = 0;

    if (!before || !after || text_equal(before, after))
        return false;
    for (size_t away = 1; away < LASTING_COMMITS; away++) {
        const char *earlier = away < place ? circumstance->of(curve->rows[place - 1 - away]) : NULL;
        const char *later =
            place + away < curve->strand.count ? circumstance->of(curve->rows[place + away]) : NULL;

        strays += text_equal(earlier, after) || text_equal(later, before);
        repeats += text_equal(earlier, before) || text_equal(later, after);
    }
    /*
     * A roll-out reaches some runners before others; a label that is new every time says nothing.
     */
    return strays <= 2 && repeats >= 2;
}

struct coincidences coincidences_within(struct arena *arena, const struct curve *curve,
                                        size_t earliest, size_t latest)
{
    struct coincidences found = { 0 };

    for (size_t k = 0; k < COUNT_OF(circumstances); k++) {
        const struct circumstance *circumstance = &circumstances[k];

        /* A new host brings a new processor; that need not be said twice. */
        if (circumstance->of == processor_of && found.count > 0)
            continue;
        for (size_t place = earliest > 1 ? earliest - 1 : 1;
             place <= latest + 1 && place < curve->strand.count; place++) {
            if (!changes_for_good(curve, circumstance, place))
                continue;
            *ARENA_PUSH(arena, found.items, found.count) =
                (struct coincidence){ circumstance->field, circumstance->title,
                                      circumstance->of(curve->rows[place - 1]),
                                      circumstance->of(curve->rows[place]) };
            break;
        }
    }
    return found;
}
