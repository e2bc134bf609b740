/* What uploads and imports recorded about commits. */
#ifndef STORE_COMMITS_H
#define STORE_COMMITS_H

#include "base/row.h"
#include "store/store.h"

/* Those of the SHAs that are recorded, in no order. An imported commit may have no parents. */
bool store_read_commits(struct store *store, struct arena *arena, const char *repo,
                        const struct strings *shas, struct commits *out, struct error *err);

#endif
