/* Records of delimited text, quoted as RFC 4180 and spreadsheets do. */
#ifndef INGESTER_CSV_H
#define INGESTER_CSV_H

#include "base/buf.h"
#include "base/error.h"

/* Start with the text, the delimiter and the number of the first line; the rest zeroed. */
struct csv {
    const char *rest; /* empty after the last record */
    char delimiter;
    size_t next_line;
    size_t line; /* where the current record starts */
    /* The current record's, without the blanks around them. They last until the next is read. */
    const char **cells;
    size_t count;
    size_t *offsets;
    size_t capacity;
    struct buf text;
};

bool csv_next(struct csv *csv, struct error *err);
bool csv_record_is_empty(const struct csv *csv);
void csv_release(struct csv *csv);

#endif
