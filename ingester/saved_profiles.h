/* Profiles in a file of rows: {run_id, source, name, runtime, profile}. */
#ifndef INGESTER_SAVED_PROFILES_H
#define INGESTER_SAVED_PROFILES_H

#include "ingester/ingestion.h"

/* Finds the row of each saved profile that has none yet, once rows no longer move. */
bool saved_profiles_join(struct ingestion *ingestion, struct error *err);

#endif
