/* The composite keys of a row's benchmark and series. */
#ifndef BASE_ROW_KEY_H
#define BASE_ROW_KEY_H

#include "base/key.h"
#include "base/row.h"

/* The fields that a key is made of. A benchmark's source, name and runtime always are. */
enum {
    KEY_BENCHMARK = 0,
    KEY_METRIC = 1 << 0,
    KEY_VERSION = 1 << 1, /* unit and benchmark version */
    KEY_HOST = 1 << 2,
    KEY_MACHINE = 1 << 3 /* the runner label where there is one, else the host */
};

/* Overwrites `key` with text that is equal exactly for rows that agree in those fields. */
const char *row_key(struct buf *key, const struct row *row, unsigned fields);

/* Adds the KEY_BENCHMARK of each row. */
void rows_index_benchmarks(struct arena *arena, const struct rows *rows, struct map *index);

#endif
