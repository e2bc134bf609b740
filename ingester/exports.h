/* A harness may export one run in several formats, of which only the best counts. */
#ifndef INGESTER_EXPORTS_H
#define INGESTER_EXPORTS_H

#include "ingester/ingestion.h"

/* Leaves out the documents that another export of the same run stands for. */
void exports_choose(struct ingestion *ingestion);

#endif
