/* Keeping an upload that the database did not take, in a file that `ingest` reads later. */
#ifndef CLI_UNSENT_H
#define CLI_UNSENT_H

#include "cli/profiles.h"
#include "store/upload.h"

/*
 * Uploads. If the database fails, or the process is told to end meanwhile, the upload is saved to
 * `wanted`, or where that is NULL or no use, to a file of its own naming. It says which.
 */
bool upload_or_save(struct context *context, const char *wanted, const struct upload *upload,
                    struct upload_outcome *outcome, struct error *err);

#endif
