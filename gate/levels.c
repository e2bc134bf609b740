#include "gate/levels.h"

#include "stats/descriptive.h"

static double level(const struct row *const *rows, size_t count, bool from_end)
{
    double values[FEW_RUNS];
    size_t found = 0;

    for (size_t i = 0; i < count && found < FEW_RUNS; i++) {
        const struct row *row = rows[from_end ? count - 1 - i : i];

        if (row)
            values[found++] = row->value;
    }
    return stats_select_median(values, found);
}

double level_at_start(const struct row *const *rows, size_t count)
{
    return level(rows, count, false);
}

double level_at_end(const struct row *const *rows, size_t count)
{
    return level(rows, count, true);
}

double level_of_all(const struct row *const *rows, size_t count)
{
    struct arena scratch = { 0 };
    double *values = ARENA_ARRAY(&scratch, double, count);

    for (size_t i = 0; i < count; i++)
        values[i] = rows[i]->value;

    double median = stats_select_median(values, count);

    arena_release(&scratch);
    return median;
}

double level_worsening(enum better better, double before, double after)
{
    return better == BETTER_HIGHER ? before / after : after / before;
}
