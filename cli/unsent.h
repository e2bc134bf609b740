/* Keeping an upload that the database did not take, in a file that `ingest` reads later. */
#ifndef CLI_UNSENT_H
#define CLI_UNSENT_H

#include "cli/profiles.h"
#include "store/upload.h"

/* To `wanted`, or where that is NULL or no use, to a file of its own naming. It says which. */
void save_unsent(struct arena *arena, const char *wanted, const struct upload *upload);

#endif
