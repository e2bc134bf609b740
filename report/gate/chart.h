/* Charts made of characters. Values are finite, and at least one. */
#ifndef REPORT_GATE_CHART_H
#define REPORT_GATE_CHART_H

#include <stdbool.h>

#include "base/buf.h"

struct chart {
    const double *values;
    const bool *marked; /* for each value */
    size_t count;
    const char *unit;
};

/* A dot for each value, over an axis that shows the marks; at most `columns` wide. */
void chart_draw(const struct chart *chart, size_t columns, struct buf *out);

/* One line of bars, each the median of the values that it covers. */
const char *chart_sparkline(struct arena *arena, const struct chart *chart, size_t columns);

#endif
