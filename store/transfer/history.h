/*
 * Importing another tool's history. What it leaves unsaid is filled in so that the next gate finds
 * it: this repository, the base branch and this machine, but never the importing job's own run.
 */
#ifndef STORE_TRANSFER_HISTORY_H
#define STORE_TRANSFER_HISTORY_H

#include "store/transfer/importer.h"

struct foreign_history {
    struct rows rows; /* which name their own commits or runs */
    struct commits commits;
    const char *gated_repo; /* what a gate that ran here would read */
    const char *base_branch;
    /* Completes the rows' runs and hosts, as of `repo` and with nothing of the current job. */
    bool (*stamp)(void *self, const char *repo, struct rows *rows, struct error *err);
    void *self;
};

bool history_import(struct importer *importer, struct foreign_history *history, struct error *err);

/* Gives `better` to every row that has a direction, and says which it had to leave alone. */
void history_overrule_direction(const struct importer *importer, struct rows *rows,
                                enum better better);

#endif
