/* Bringing back what an upload with --replace overwrote. */
#ifndef STORE_REPLACED_H
#define STORE_REPLACED_H

#include "store/upload.h"

struct restoring {
    const char *repo;
    const char *run_id;
    int run_attempt; /* 0 for all */
    int replacement; /* undo that one; 0 for what was first stored */
};

/*
 * Takes the owner level. It is an upload that replaces, so what it overwrites is kept in turn, and
 * repeating it changes nothing. A run in which nothing was replaced is an ERROR_INPUT.
 */
bool store_restore(struct store *store, struct arena *arena, const struct restoring *restoring,
                   struct upload_outcome *outcome, struct error *err);

#endif
