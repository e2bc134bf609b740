/* The table public.perf_results that js2il's own ingester fills. */
#ifndef STORE_TRANSFER_LEGACY_TABLE_H
#define STORE_TRANSFER_LEGACY_TABLE_H

#include "base/row.h"
#include "store/store.h"

struct legacy_page {
    /* With the host as the table gives it, which may be empty and has no label. */
    struct rows rows;
    const char *after; /* NULL before the first page, and again after the last */
    /* These count on over all pages. The first three are of rows that are left out. */
    size_t already_stored;
    size_t zero_times;
    size_t without_value;
    size_t unscaled;
};

/* Replaces the page with the next few runs. They go to `repo`, or if it is NULL to their own. */
bool store_read_legacy(struct store *store, struct arena *arena, const char *repo,
                       struct legacy_page *page, struct error *err);

/* Keeps the old ingester from adding rows until the transaction ends. */
bool store_lock_legacy(struct store *store, struct arena *arena, struct error *err);

/* Renames it to perf_results_legacy and gives its name to the view. It takes the table's owner. */
bool store_retire_legacy(struct store *store, struct arena *arena, struct error *err);

#endif
