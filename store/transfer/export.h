/* Writing out all that is stored, a page at a time. */
#ifndef STORE_TRANSFER_EXPORT_H
#define STORE_TRANSFER_EXPORT_H

#include "base/buf.h"
#include "store/store.h"
#include "store/transfer/records.h"

struct exporter {
    const char *repo; /* NULL for every one that the role may read */
    bool is_csv;      /* rows alone */
    struct buf *out;
    /* Takes what is in `out`, after each page. It may set `is_stopped`. */
    bool (*flush)(struct exporter *exporter, struct error *err);
    void *destination; /* for `flush` */
    bool is_stopped;   /* nobody reads any more, which ends the export and is no error */
    size_t row_count;  /* of the whole export */
    size_t written[RECORD_KIND_COUNT];
};

/* A direct connection exports one snapshot. Over REST, rows that vanish meanwhile are an error. */
bool store_export(struct store *store, struct arena *arena, struct exporter *exporter,
                  struct error *err);

#endif
