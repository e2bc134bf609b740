/* Profiles on their way into the store and out of it. */
#ifndef CLI_PROFILES_H
#define CLI_PROFILES_H

#include "cli/judging/judging.h"
#include "explain/evidence.h"
#include "store/profiles.h"

/*
 * Reads the profiles that `assignments` name as SCENARIO=FILE, and those that lie among `paths`,
 * and prints the warnings. The result points into `rows`.
 */
bool profiles_collect(struct context *context, const struct strings *paths,
                      const struct strings *assignments, const struct rows *rows,
                      struct attachments *out, struct error *err);

/* Says which benchmark each profile goes with, and which have none and will not be stored. */
void profiles_announce(struct arena *arena, const struct attachments *attachments);

/* Adds the profiles that were saved among the input's rows. They yield to those already there. */
bool profiles_restore(struct arena *arena, const struct ingested *input,
                      struct attachments *attachments, struct error *err);

/* Puts those that have a benchmark in the form in which they are stored. */
bool profiles_pack(struct context *context, const struct attachments *attachments,
                   struct profile_uploads *out, struct error *err);

/* Adds the patterns of benchgate.ini to `ownership`. */
bool profiles_configure(struct context *context, struct ownership *ownership, struct error *err);

/*
 * Sets the evidence's results, and reads each side's profiles from its files or from the store.
 * `head_paths` are the files that the results under test came from, if any.
 */
bool gather_evidence(struct context *context, const struct judgement *judgement,
                     const struct strings *head_paths, struct evidence *evidence,
                     struct error *err);

#endif
