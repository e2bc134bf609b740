/* Runs of one program that were appended to one file. */
#ifndef INGESTER_REPEATS_H
#define INGESTER_REPEATS_H

#include "ingester/ingestion.h"

/* Makes one benchmark of each that such reports repeat, with a launch of samples from each. */
bool repeats_pool(struct ingestion *ingestion, struct error *err);

#endif
