#include "gate/levels.h"

#include <math.h>

#include <gsl/gsl_statistics_double.h>

static double level(const struct row *const *rows, size_t count, bool from_end)
{
    double values[LEVEL_RUNS];
    size_t found = 0;

    for (size_t i = 0; i < count && found < LEVEL_RUNS; i++) {
        const struct row *row = rows[from_end ? count - 1 - i : i];

        if (row)
            values[found++] = row->value;
    }
    return found ? gsl_stats_median(values, 1, found) : NAN;
}

double level_at_start(const struct row *const *rows, size_t count)
{
    return level(rows, count, false);
}

double level_at_end(const struct row *const *rows, size_t count)
{
    return level(rows, count, true);
}

double level_worsening(enum better better, double before, double after)
{
    return better == BETTER_HIGHER ? before / after : after / before;
}
