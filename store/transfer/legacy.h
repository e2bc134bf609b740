/* Importing js2il's table, onto the hosts that a fresh ingest on the same machines would name. */
#ifndef STORE_TRANSFER_LEGACY_H
#define STORE_TRANSFER_LEGACY_H

#include "store/transfer/importer.h"

/* `source` holds the table. With `rename`, benchgate's view then takes its name. */
bool legacy_import(struct importer *importer, struct store *source, bool rename, struct error *err);

#endif
