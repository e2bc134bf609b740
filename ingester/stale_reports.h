/* Reports that an earlier run left in a folder, which only their files' times give away. */
#ifndef INGESTER_STALE_REPORTS_H
#define INGESTER_STALE_REPORTS_H

#include "base/text.h"

/* Longer than a CI job may last, and shorter than the pause between nightly runs. */
enum { STALE_SECONDS = 12 * 3600 };

/* In seconds since 1970; 0 when unknown. */
double file_written_at(const char *path);

/* "13 hours" or "4 days", for STALE_SECONDS or more. */
const char *stale_age_text(struct arena *arena, double seconds);

/* A warning about those of a folder's reports that are far older than its newest; else NULL. */
const char *stale_reports_warning(struct arena *arena, const char *folder,
                                  const struct strings *paths);

#endif
