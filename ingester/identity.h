/* Makes every row's key unique without dropping a row. */
#ifndef INGESTER_IDENTITY_H
#define INGESTER_IDENTITY_H

#include "ingester/ingestion.h"

/* Numbers what comes twice in one run ("parse #2"), and gives each name a slug of its own. */
void identity_settle(struct ingestion *ingestion);

#endif
