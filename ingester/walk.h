/* Finds the reports that a path stands for, and decides what a bad one costs. */
#ifndef INGESTER_WALK_H
#define INGESTER_WALK_H

#include "ingester/ingestion.h"

/* A file, a folder or "-". It must give results, unless an earlier path has given them already. */
bool walk_path(struct ingestion *ingestion, const char *path, struct error *err);

/* Sets the error for an input that gave no rows. Returns false. */
bool walk_refuse_no_results(const struct ingestion *ingestion, const char *name, struct error *err);

#endif
