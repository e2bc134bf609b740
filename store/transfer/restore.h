/* Importing what `export` wrote. */
#ifndef STORE_TRANSFER_RESTORE_H
#define STORE_TRANSFER_RESTORE_H

#include "base/line_file.h"
#include "store/transfer/importer.h"

bool restore_recognises(struct line_file *file);
bool restore_file(struct importer *importer, struct line_file *file, struct error *err);

#endif
