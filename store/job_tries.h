/* Counting the tries of a CI job whose retry shows only in its new id. */
#ifndef STORE_JOB_TRIES_H
#define STORE_JOB_TRIES_H

#include "base/row.h"
#include "store/store.h"

/* From 1, among the jobs of that name that have asked for the run's id and variant. Repeatable. */
bool store_job_attempt(struct store *store, struct arena *arena, const struct provenance *run,
                       const char *job_name, int64_t job_id, int *attempt, struct error *err);

#endif
