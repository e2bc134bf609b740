/* Reads the cells of one record of the rows format, from CSV or JSON, as people spell them. */
#ifndef INGESTER_ROW_CELLS_H
#define INGESTER_ROW_CELLS_H

#include "base/row_draft.h"
#include "ingester/reader.h"

/* A cell of CSV or a JSON string has text; other JSON has the item alone. */
struct cell {
    const struct row_field *field; /* NULL for one that goes into meta under its `key` */
    const char *key;
    const char *text;
    const cJSON *item;
};

/* Lasts for a file, so that its rows share what repeats. A zeroed struct is ready. */
struct cell_reader {
    unsigned conventions; /* of spelling.h */
    bool was_ambiguous;   /* the last error would go away if the conventions were known */
    bool is_an_export;    /* an empty "better" then means null, rather than left out */
    const char *texts[ROW_FIELD_COUNT]; /* the last of each text field, and of run_at */
    int64_t run_at;
};

/* What one record states. Set `reader` and `cells`, and release `scratch` afterwards. */
struct record {
    struct reader *reader;
    struct cell_reader *cells;
    struct arena scratch;
    struct row_draft draft;
    bool states_better;
    bool states_unit;
    bool has_extra_cells;
};

/* The field that a heading or key names, in any case and with blanks for "_"; or NULL. */
const struct row_field *row_field_of_heading(const char *heading);

bool cell_is_absent(const struct cell *cell);

bool record_read(struct record *record, const struct cell *cells, size_t count, struct error *err);

#endif
