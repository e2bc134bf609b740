/* Makes every row's key unique without dropping a row. */
#ifndef INGESTER_IDENTITY_H
#define INGESTER_IDENTITY_H

#include "ingester/ingestion.h"

/* Leaves out the documents that another export of the same run stands for. */
void identity_choose_exports(struct ingestion *ingestion);

/* Numbers what comes twice in one run ("parse #2"), and gives each name a slug of its own. */
void identity_settle(struct ingestion *ingestion);

#endif
