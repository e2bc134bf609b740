/* Reports as the harness wrote them, kept once for each checksum. */
#ifndef STORE_REPORTS_H
#define STORE_REPORTS_H

#include "base/file.h"
#include "base/row.h"
#include "store/store.h"

struct packed_report {
    const struct row *row; /* the newest that was read from it */
    size_t size;
    struct bytes packed;
};

/* More than 16 MiB after compression is an ERROR_INPUT. */
bool report_pack(struct arena *arena, const struct row *row, struct bytes content,
                 struct packed_report *out, struct error *err);

bool store_keep_report(struct store *store, const struct packed_report *report, bool *is_new,
                       struct error *err);

/* The bytes that have this checksum. A NULL `repo` is any that the role may read. */
bool store_read_report(struct store *store, struct arena *arena, const char *repo,
                       const char *sha256, struct bytes *out, struct error *err);

#endif
