/* A row of the rows format between reading its cells and giving it its defaults. */
#ifndef INGESTER_ROW_DRAFT_H
#define INGESTER_ROW_DRAFT_H

#include "ingester/row_cells.h"

struct draft {
    struct reader *reader;
    struct row_maker *maker;
    struct arena scratch;
    struct row row;
    struct provenance run;
    struct host host;
    bool states_better;
    bool states_unit;
    struct numbers samples;
    struct numbers launch_sizes;
    const cJSON *meta;
    bool has_extra_cells;
};

bool cell_is_absent(const struct cell *cell);

/* Checks `row`, converts its unit, and fills in what the cells left out. */
bool draft_complete(struct draft *draft, const struct cell *cells, size_t count, struct error *err);

#endif
