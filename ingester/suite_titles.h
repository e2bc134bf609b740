/* Suites of one file that share benchmark names, and that only their titles tell from repeats. */
#ifndef INGESTER_SUITE_TITLES_H
#define INGESTER_SUITE_TITLES_H

#include "ingester/ingestion.h"

/* Names them "TITLE/NAME". Call it before repeats are pooled. */
void suite_titles_apply(struct ingestion *ingestion);

#endif
