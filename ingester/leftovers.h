/* Reports that an earlier run left in a folder, which only their files' times give away. */
#ifndef INGESTER_LEFTOVERS_H
#define INGESTER_LEFTOVERS_H

#include "base/text.h"

/* Longer than a CI job may last, and shorter than the pause between nightly runs. */
enum { LEFTOVER_SECONDS = 12 * 3600 };

/* In seconds since 1970; 0 when unknown. */
double file_written_at(const char *path);

/* "13 hours" or "4 days", for LEFTOVER_SECONDS or more. */
const char *leftover_age(struct arena *arena, double seconds);

/* A warning about those of a folder's reports that are far older than its newest; else NULL. */
const char *leftovers_warning(struct arena *arena, const char *folder, const struct strings *paths);

#endif
