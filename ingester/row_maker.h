/* Makes a row of one record of the rows format: checks it, converts its unit and adds defaults. */
#ifndef INGESTER_ROW_MAKER_H
#define INGESTER_ROW_MAKER_H

#include "ingester/row_cells.h"

/* Lasts for a file, so that its rows share what repeats. A zeroed struct is ready. */
struct row_maker {
    struct cell_reader cells;
    struct row last;
    const char *scenario_spelling;
    const char *slug;
    const char *unit_spelling;
    struct unit unit;
};

bool row_make(struct reader *reader, struct row_maker *maker, const struct cell *cells,
              size_t count, struct error *err);

#endif
